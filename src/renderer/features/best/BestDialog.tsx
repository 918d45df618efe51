import { Play } from 'lucide-react';
import { type ReactNode, useContext, useRef, useState } from 'react';
import type { LoopInput } from '../../../core/api/loop';
import type { Project, ProjectSettings, Readiness } from '../../../core/api/models';
import { FEWEST_CONTENDERS, MOST_CONTENDERS } from '../../../core/best/group';
import { inPlaceRefusal } from '../../../core/best/refusal';
import { parseAgent } from '../../../core/run/agents';
import { unmeteredNotice } from '../../../core/run/budget';
import { budgetWords } from '../../../core/run/words';
import { api } from '../../store/api';
import { useDraft } from '../../store/drafts';
import { showComparison, showHome } from '../../store/navigation';
import { useLastReadiness, useReadiness } from '../../store/readiness';
import { useFormAction } from '../../store/useAction';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Notice } from '../../ui/Notice';
import { ProjectSaved } from '../project/context';
import { SetUpChecksButton } from '../proposals/SetUpChecksButton';
import { Chain } from '../settings/Chain';
import { offeredAgents, usesScriptedAgent } from '../settings/offeredAgents';
import { type SettingsProps, useSettings } from '../settings/useSettings';
import '../settings/AgentSettings.css';
import './Best.css';

export interface BestRequest {
  project: Project;
  request: LoopInput;
  onStarted: () => void;
}

export function BestDialog({ onClose, ...props }: BestRequest & { onClose: () => void }): ReactNode {
  const { project, save } = useSettings(props.project, useContext(ProjectSaved));
  const { lack, settings } = project;
  const refusal = inPlaceRefusal(lack, settings.deliver);
  const remedy =
    lack === 'git' ? (
      <Button onClick={showHome}>Install it from Home</Button>
    ) : (
      <Button act={() => save({ deliver: 'merge' })}>Work in copies from now on</Button>
    );
  return (
    <Dialog title="Best of several" wide onClose={onClose}>
      {refusal ? (
        <Notice tone="attention" action={remedy}>
          {refusal}
        </Notice>
      ) : (
        <Contenders {...props} project={project} save={save} onClose={onClose} />
      )}
    </Dialog>
  );
}

function Contenders(props: BestRequest & SettingsProps & { onClose: () => void }): ReactNode {
  const { project, save, request, onStarted, onClose } = props;
  const { path, settings } = project;
  const offered = offeredAgents(settings, usesScriptedAgent(settings));
  const known = useLastReadiness();
  const readiness = useReadiness();
  const [usual] = useState(() => firstPair(settings, offered, known));
  const [agents, setAgents] = useDraft(`best-of:${path}`, usual);
  const list = useRef<HTMLElement>(null);
  const start = useFormAction(async () => {
    // A field keeps what it refuses to itself, and its agent would start without it.
    const refused = list.current?.querySelector<HTMLElement>('[aria-invalid="true"]');
    if (refused) return refused.focus();
    showComparison(path, await api.best.start({ ...request, agents }));
    return onStarted();
  });
  const isEnough = agents.length >= FEWEST_CONTENDERS;
  const unmetered = unmeteredNotice(agents);

  return (
    <>
      <p className="soft">
        Two to four agents or models do this task at once, each in its own copy of the project. You compare the results
        and pick one. Until then your project stays as it is.
      </p>
      <section ref={list} className="best-agents column" aria-label="Agents">
        <Chain
          name="Best of several"
          chain={agents}
          adding={{ label: 'Add an agent', most: MOST_CONTENDERS }}
          project={project}
          save={save}
          offered={offered}
          readiness={readiness.data}
          onChange={async (changed) => {
            start.dismiss();
            setAgents(changed);
            return true;
          }}
        />
      </section>
      <Notice>
        {isEnough
          ? `The budget of ${budgetWords(settings.runBudgetUsd)} holds for each of them, so together they may spend ${budgetWords(settings.runBudgetUsd * agents.length)}.`
          : 'Add another agent, or the same one with another model.'}
      </Notice>
      {project.checks.length === 0 && (
        <Notice tone="attention" action={<SetUpChecksButton project={path} />}>
          This project has no checks, so no result can be proven and none will be proposed.
        </Notice>
      )}
      {unmetered && <Notice tone="attention">{unmetered}</Notice>}
      {start.refusal && <Notice tone="bad">None was started. {start.refusal}</Notice>}
      <div className="dialog-actions">
        <Button onClick={onClose}>Cancel</Button>
        <Button variant="primary" icon={Play} disabled={!isEnough} busy={start.busy} onClick={() => start.run()}>
          Start all
        </Button>
      </div>
    </>
  );
}

/** The project's own agents, then others that can work here, or else its one agent twice. */
function firstPair({ agents }: ProjectSettings, offered: string[], known: Readiness[]): string[] {
  const isUsable = (agent: string): boolean =>
    parseAgent(agent).profile !== undefined || known.some(({ id, status }) => id === agent && status === 'ready');
  const isNew = (agent: string): boolean => !agents.some((each) => each.split(':')[0] === agent);
  // The sample is for trying things at no cost.
  const others = agents[0] === 'scripted' ? [] : offered.filter(isUsable).filter(isNew);
  return [...agents, ...others, ...agents].slice(0, FEWEST_CONTENDERS);
}
