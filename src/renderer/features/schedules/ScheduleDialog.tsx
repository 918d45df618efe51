import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useRef } from 'react';
import type { Project } from '../../../core/api/models';
import type { ScheduleView } from '../../../core/api/schedules';
import { parseDollars } from '../../../core/formats/dollars';
import { budgetWords } from '../../../core/run/words';
import { type Choices, NAME_LENGTH, type SavedRequest } from '../../../core/schedule/schedule';
import { requestWords } from '../../../core/schedule/words';
import { api } from '../../store/api';
import { useDraft } from '../../store/drafts';
import { queries } from '../../store/queries';
import { useFormAction } from '../../store/useAction';
import { useBoard } from '../../store/useBoard';
import { useRunOn } from '../../store/useRunOn';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { TextField } from '../../ui/Field';
import { Notice } from '../../ui/Notice';
import { ComputerSelect } from '../away/RunOnSelect';
import { refuseDollars } from '../settings/BudgetSettings';
import { ChoiceFields } from './ChoiceFields';
import { RequestFields } from './RequestFields';
import { WhenFields } from './WhenFields';
import { triggerOf, type When, whenOf } from './when';
import './Schedules.css';

interface ScheduleDialogProps {
  project: Project;
  request: SavedRequest;
  /** What a new one begins with. */
  chosen?: Choices;
  /** The one that is edited. */
  schedule?: ScheduleView;
  onSaved: () => void;
  onClose: () => void;
}

/** What the person has changed. */
interface Form {
  name?: string;
  when?: When;
  budget?: string;
  host?: string;
  choices?: Choices;
  request?: Partial<SavedRequest>;
}

export function ScheduleDialog({
  project,
  request: given,
  chosen = {},
  schedule,
  onSaved,
  onClose,
}: ScheduleDialogProps): ReactNode {
  const { path } = project;
  const [form, setForm] = useDraft<Form>(`schedule:${path}:${schedule?.id ?? requestWords(given)}`, {});
  const request = { ...given, ...form.request } as SavedRequest;
  const flow = request.kind === 'flow' ? request.flow : '';
  const detail = useQuery(queries.flows.get.queryOptions({ input: { project: path, flow }, enabled: flow !== '' }));
  const daily = useBoard().data?.dailyBudgetUsd ?? Infinity;
  const {
    name = schedule?.name ?? '',
    when = whenOf(schedule?.trigger),
    budget = budgetWords(Math.min(schedule?.budgetUsd ?? project.settings.runBudgetUsd, daily)),
    choices = schedule?.settings ?? chosen,
  } = form;
  const runOn = useRunOn(path);
  const host = schedule ? schedule.place?.host : (form.host ?? runOn.host);
  const budgetUsd = parseDollars(budget);
  const aboveDaily =
    (budgetUsd ?? 0) > daily ? `It cannot be above the daily budget of ${budgetWords(daily)}.` : undefined;

  const fields = useRef<HTMLDivElement>(null);
  const save = useFormAction(async () => {
    const { trigger } = triggerOf(when);
    const refused = fields.current?.querySelector<HTMLElement>('[aria-invalid="true"]');
    if (refused || !trigger) return refused?.focus();
    // Only the commands that were on the screen are allowed.
    const seen =
      request.kind === 'flow'
        ? { ...request, loop: request.loop || undefined, commands: detail.data?.commands }
        : request;
    await api.schedules.save({
      project: path,
      schedule: schedule?.id,
      name,
      trigger,
      request: seen,
      budgetUsd,
      settings: choices,
      host,
    });
    setForm(undefined);
    onClose();
    return onSaved();
  });
  const change = (changed: Form): void => {
    save.dismiss();
    setForm({ ...form, ...changed });
  };
  const cancel = (): void => {
    setForm(undefined);
    onClose();
  };
  const trouble = save.refusal ?? detail.error?.message ?? detail.data?.problem;

  return (
    <Dialog wide title={schedule ? 'Edit the schedule' : 'New schedule'} onClose={onClose}>
      <div ref={fields} className="schedule-form abreast">
        <div className="stack">
          <TextField
            autoFocus
            label="Name"
            maxLength={NAME_LENGTH}
            placeholder={requestWords(request)}
            value={name}
            onChange={(name) => change({ name })}
          />
          <WhenFields
            when={when}
            host={host}
            hasIssues={request.kind === 'tasks'}
            onChange={(when) => change({ when })}
          />
          <RequestFields
            project={path}
            request={request}
            detail={detail.data}
            onChange={(changed) => change({ request: { ...form.request, ...changed } as Form['request'] })}
          />
        </div>
        <div className="stack">
          {!schedule && (
            <ComputerSelect computers={runOn.computers} value={host ?? ''} onChange={(host) => change({ host })} />
          )}
          <TextField
            label="Budget for each run"
            inputMode="decimal"
            hint={
              daily < Infinity
                ? `The daily budget of ${budgetWords(daily)} holds too.`
                : 'At the end of it you are asked.'
            }
            error={refuseDollars(budget) ?? aboveDaily}
            value={budget}
            onChange={(budget) => change({ budget })}
          />
          <ChoiceFields
            project={project}
            choices={choices}
            mayPart={request.kind === 'tasks' || request.kind === 'flow'}
            onChange={(choices) => change({ choices })}
          />
        </div>
      </div>
      {trouble && <Notice tone="bad">{trouble}</Notice>}
      <div className="dialog-actions schedule-actions">
        <p className="faint grow">
          {host
            ? `It runs on ${host}, also while this computer is off, from the last commit that was sent there.`
            : 'It runs while Ralph Studio is open or in the tray.'}
        </p>
        <Button onClick={cancel}>Cancel</Button>
        <Button
          variant="primary"
          disabled={flow !== '' && !detail.data?.flow}
          busy={save.busy}
          onClick={() => save.run()}
        >
          Save the schedule
        </Button>
      </div>
    </Dialog>
  );
}
