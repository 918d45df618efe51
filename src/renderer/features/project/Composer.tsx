import { Play, SlidersHorizontal } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import type { LoopInput } from '../../../core/api/loop';
import type { Project } from '../../../core/api/models';
import { CHECK_CHOICES, CHECK_TITLES, type CheckChoice, selectChecks } from '../../../core/flow/checks';
import { LIMITS } from '../../../core/limits';
import { api, desktop } from '../../store/api';
import { useDraft } from '../../store/drafts';
import { watchRun } from '../../store/navigation';
import { queries, useSteadyQuery } from '../../store/queries';
import { useFormAction } from '../../store/useAction';
import { useRunOn } from '../../store/useRunOn';
import { useTaskSetup } from '../../store/useTaskSetup';
import { Button } from '../../ui/Button';
import { optionsOf, Select, TextField } from '../../ui/Field';
import { Notice } from '../../ui/Notice';
import { RunOnSelect } from '../away/RunOnSelect';
import { BestButton } from '../best/BestButton';
import { PlanButton } from '../proposals/PlanButton';
import { ScheduleButton } from '../schedules/ScheduleButton';
import { ScreenshotTray } from '../screenshots/ScreenshotTray';
import { useScreenshots } from '../screenshots/useScreenshots';
import { LoopOptionsDialog } from './LoopOptionsDialog';
import { LoopPreviewDialog } from './LoopPreviewDialog';
import { LoopTerms } from './LoopTerms';
import { budgetOf, NO_CONTEXT, useLoopOptions } from './loopOptions';
import { WhatWillRun } from './WhatWillRun';
import './Composer.css';

const CHOICE_TITLES: Record<CheckChoice, string> = { ...CHECK_TITLES, all: 'All checks', quick: 'Lint and type check' };

/** Ready to type in, unless the person is moving through the choice above with the arrow keys. */
function takeFocus(box: HTMLTextAreaElement | null): void {
  if (!document.activeElement?.matches('input:focus-visible')) box?.focus();
}

/** The box for one task, which an agent tries until the checks pass. */
export function Composer({ project }: { project: Project }): ReactNode {
  const { path } = project;
  const [task, setTask] = useDraft(`task:${path}`, project.suggestedTask ?? '');
  const asked = useScreenshots(path, task, setTask);
  const [tries, setTries] = useDraft(`tries:${path}`, '10');
  const [wanted, setWanted] = useDraft<CheckChoice>(`checks:${path}`, 'all');
  const [options, changeOptions] = useLoopOptions(path);
  const [showsOptions, setShowsOptions] = useState(false);
  const [previewed, setPreviewed] = useState<LoopInput>();
  const outline = useSteadyQuery(
    queries.loop.outline.queryOptions({ input: { project: path, task }, refetchOnWindowFocus: true }),
  );
  const setup = useTaskSetup(path);
  const { host } = useRunOn(path);

  const choices = CHECK_CHOICES.filter((choice) => choice === 'all' || selectChecks(project.checks, choice).length > 0);
  const verifyOnly = choices.includes(wanted) ? wanted : 'all';
  const maxIterations = Number(tries);
  const hasTries = Number.isSafeInteger(maxIterations) && maxIterations >= 1;
  const budget = budgetOf(options);
  const request: LoopInput = { ...options, project: path, task, maxIterations, verifyOnly, budget: budget.usd, host };

  const clear = (): void => {
    setTask(undefined);
    changeOptions(NO_CONTEXT);
  };
  const start = useFormAction(async (begin: (request: LoopInput) => Promise<string> = api.runs.start) => {
    watchRun(path, await begin(request));
    clear();
  });
  const canRun =
    asked.words.trim() !== '' && !asked.isAdding && hasTries && !budget.error && !project.obstacle && !start.busy;
  const runByKey = (event: KeyboardEvent): void => {
    if (event.key === 'Enter' && (event.metaKey || event.ctrlKey) && canRun) void start.run();
  };

  return (
    <div className="composer card" {...asked.target}>
      <textarea
        ref={takeFocus}
        aria-label="What should be done?"
        placeholder="Describe the change as you would to a colleague. For example: make the search box ignore accents, and add a test for it."
        maxLength={LIMITS.promptBytes}
        value={asked.words}
        onChange={(event) => asked.setWords(event.target.value)}
        onKeyDown={runByKey}
      />
      <ScreenshotTray of={asked} />
      {start.refusal && <Notice tone="bad">{start.refusal}</Notice>}
      {(outline.error ? [outline.error.message] : outline.data?.problems)?.map((problem) => (
        <Notice key={problem} tone="attention">
          {problem}
        </Notice>
      ))}
      <WhatWillRun
        project={project}
        setup={setup.data}
        ownDelivery={options.delivery ?? {}}
        checks={selectChecks(project.checks, options.fullPrep ? 'all' : verifyOnly)}
      >
        <LoopTerms outline={outline.data} options={options} />
      </WhatWillRun>
      <div className="composer-footer wrap">
        <TextField
          label="Max tries"
          type="number"
          min={1}
          value={tries}
          error={hasTries ? undefined : '1 or more'}
          onChange={setTries}
        />
        {project.checks.length > 1 && (
          <Select label="Has to pass" value={verifyOnly} onChange={(picked) => setWanted(picked as CheckChoice)}>
            {optionsOf(choices.toReversed().map((choice) => [choice, CHOICE_TITLES[choice]]))}
          </Select>
        )}
        <Button
          variant="ghost"
          icon={SlidersHorizontal}
          onClick={() => {
            start.dismiss();
            setShowsOptions(true);
          }}
        >
          Options
        </Button>
        <span className="grow" />
        <BestButton project={project} request={request} disabled={!canRun} onStarted={clear} />
        <Button variant="ghost" disabled={!canRun} onClick={() => setPreviewed(request)}>
          Show the prompt
        </Button>
        <div className="row">
          <RunOnSelect project={path} />
          <PlanButton disabled={!canRun} onStart={start.run} />
          <ScheduleButton
            project={project}
            request={{ ...request, kind: 'task' }}
            chosen={options.delivery}
            disabled={!canRun}
            onSaved={clear}
          />
          <Button
            variant="primary"
            size="large"
            icon={Play}
            title={`${desktop.platform === 'darwin' ? '⌘' : 'Ctrl'} Enter`}
            disabled={!canRun}
            busy={start.busy}
            onClick={() => start.run()}
          >
            Run
          </Button>
        </div>
      </div>
      {showsOptions && (
        <LoopOptionsDialog
          project={project}
          defaultBudget={outline.data?.budget}
          onClose={() => setShowsOptions(false)}
        />
      )}
      {previewed && <LoopPreviewDialog request={previewed} onClose={() => setPreviewed(undefined)} />}
    </div>
  );
}
