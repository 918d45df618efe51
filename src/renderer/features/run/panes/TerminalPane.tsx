import { ChevronLeft, ChevronRight, LayoutGrid, LocateFixed, MessageSquareText, SkipForward } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { loopOf } from '../../../../core/flow/flow';
import { agentTitle } from '../../../../core/run/agents';
import { chainOf, chainsOf } from '../../../../core/run/chain';
import { proposesChecks, proposesPlan } from '../../../../core/run/proposals';
import { findTask, isActive, type Job, type RunState } from '../../../../core/run/state';
import { slotName } from '../../../../core/run/task';
import { Button, IconButton } from '../../../ui/Button';
import { type Action, Menu } from '../../../ui/Menu';
import { StatusIcon } from '../../../ui/Status';
import { useWidth } from '../../../ui/useWidth';
import { SetUpChecksForRun } from '../../proposals/SetUpChecksButton';
import { ReplayTerminal } from '../../replay/ReplayTerminal';
import { useStepIn } from '../../step-in/useStepIn';
import { JobTerminal } from '../../terminal/JobTerminal';
import { TryBar } from '../../terminal/TryBar';
import { useTerminalTools } from '../../terminal/useTerminalTools';
import { useRunContext } from '../context';
import { jobName } from '../jobWords';
import { jobLook } from '../taskLook';
import { DelayBar } from './DelayBar';
import { Failures } from './Failures';
import { JobFacts } from './JobFacts';
import { Pane } from './Pane';
import type { TerminalPaneModel } from './usePanes';

/** What a header needs for its name and the buttons that never fold. */
const UNFOLDED_WIDTH = 215;
const BUTTON_WIDTH = 26;

export function TerminalPane({ pane }: { pane: TerminalPaneModel }): ReactNode {
  const { state, ref, replay, openTry } = useRunContext();
  const [printed, setPrinted] = useState<{ session: number; at: number }>();
  const { shown, delay } = pane;
  const frame = useRef<HTMLElement>(null);
  const stepIn = useStepIn(shown);
  const tools = useTerminalTools(frame, `${shown?.id} ${replay !== undefined}`);
  const actions = [...stepsOf(pane), ...stepIn.actions];
  if (shown?.kind === 'turn') {
    actions.push({
      label: 'Show the prompt and details',
      icon: MessageSquareText,
      run: () => openTry?.(shown.id, 'prompt'),
    });
  }
  const isFolded = useWidth(frame) < UNFOLDED_WIDTH + actions.length * BUTTON_WIDTH;

  const heading = (
    <>
      <div className="row grow">
        <StatusIcon status={shown ? jobLook(shown).status : 'todo'} />
        <h2 className="truncate" title={shown?.kind === 'check' ? shown.label : undefined}>
          {titleOf(state, pane)}
        </h2>
        {shown?.kind === 'turn' && <Who job={shown} />}
      </div>
      {!isFolded && shown && pane.jobs.length > 1 && (
        <span className="faint pane-count">
          {pane.jobs.indexOf(shown) + 1}/{pane.jobs.length}
        </span>
      )}
      {!isFolded &&
        actions.map(({ label, icon, run, disabled }) => (
          <IconButton key={label} label={label} icon={icon} disabled={disabled} onClick={run} />
        ))}
      {pane.view.isFollowing && (
        <IconButton label="Stop following" icon={LocateFixed} aria-pressed onClick={pane.view.toggleFollowing} />
      )}
      <Menu label="More" groups={[isFolded ? actions : [], shown ? tools.actions : [], viewsOf(pane)]} />
    </>
  );
  const facts = shown ? (
    <JobFacts job={shown} printedAt={printed?.session === shown.id ? printed.at : undefined} />
  ) : (
    // The line keeps its room, so that headers stay level and a seek does not resize the terminal.
    <div className="pane-facts">&nbsp;</div>
  );
  const placeholder = (
    <div className="placeholder faint">
      <p>{emptyWords(state, pane)}</p>
      {pane.kind === 'checks' && <SetUpChecksForRun />}
    </div>
  );
  return (
    <Pane
      label={pane.kind === 'checks' ? 'Check terminal' : `Terminal of ${pane.id}`}
      ref={frame}
      heading={heading}
      facts={facts}
      sizing={pane.sizing}
    >
      <div className="pane-screens column">
        {shown?.kind === 'check' && <Failures key={`failures-${shown.id}`} job={shown} />}
        {replay ? (
          <ReplayTerminal job={shown} placeholder={placeholder}>
            {delay && <DelayBar delay={delay} />}
          </ReplayTerminal>
        ) : shown ? (
          <JobTerminal
            key={shown.id}
            {...ref}
            session={shown.id}
            isInteractive={shown.interactive}
            onOutput={(at) => setPrinted({ session: shown.id, at })}
          >
            {shown.interactive && shown.status === 'running' && (
              <TryBar {...ref} session={shown.id} isAwaited={shown.wait !== undefined} isTakeover={shown.isTakeover} />
            )}
            {delay && <DelayBar delay={delay} />}
          </JobTerminal>
        ) : (
          <div className="job-terminal">
            {placeholder}
            {delay && <DelayBar delay={delay} />}
          </div>
        )}
      </div>
      {pane.isPinned && (
        <Button size="small" className="pane-latest" icon={SkipForward} onClick={() => pane.pin(undefined)}>
          Back to the latest
        </Button>
      )}
      {tools.findBar}
      {stepIn.dialog}
    </Pane>
  );
}

/** Names the agent where the title does not, and marks one that stands in for the first of its chain. */
function Who({ job: { item, stage, label } }: { job: Job }): ReactNode {
  const { state } = useRunContext();
  const owner = findTask(state, item);
  const stages = owner && loopOf(state.spec.flow, owner.loop).stages;
  const chain = chainOf(state.settings, stages?.find(({ name }) => name === stage)?.role);
  const name = agentTitle(label);
  if (chain.indexOf(label) < 1) return isParallel(state) && <span className="faint truncate">{name}</span>;
  return (
    <span
      className="badge pane-fallback"
      data-tone="info"
      title={`${name} stands in for ${agentTitle(chain[0] ?? '')}`}
    >
      <span className="truncate">{isParallel(state) ? `Fallback: ${name}` : 'Fallback'}</span>
    </span>
  );
}

function isParallel(state: RunState): boolean {
  return state.spec.flow.loops.some((loop) => loop.maxAgents > 1);
}

function stepsOf({ jobs, shown, pin }: TerminalPaneModel): Action[] {
  if (!shown || jobs.length < 2) return [];
  const position = jobs.indexOf(shown);
  const [earlier, later] = [jobs[position - 1], jobs[position + 1]];
  return [
    { label: 'Earlier terminal', icon: ChevronLeft, disabled: !earlier, run: () => pin(earlier?.id) },
    { label: 'Later terminal', icon: ChevronRight, disabled: !later, run: () => pin(later?.id) },
  ];
}

function viewsOf({ view: { isFollowing, toggleFollowing, grid } }: TerminalPaneModel): Action[] {
  return [
    { label: isFollowing ? 'Stop following' : 'Follow the active agent', icon: LocateFixed, run: toggleFollowing },
    { label: grid.isMaximised ? 'Show the graph' : 'Show only the terminals', icon: LayoutGrid, run: grid.toggle },
  ];
}

function titleOf(state: RunState, { id, kind, shown }: TerminalPaneModel): string {
  if (kind === 'checks') return shown ? jobName(state, shown) : 'Checks';
  if (isParallel(state)) return id;
  if (shown?.kind === 'setup') return 'Copy of the project';
  if (shown?.kind === 'commit') return 'Saving the work';
  return agentTitle((shown?.kind === 'turn' ? shown.label : chainsOf(state.spec.flow, state.settings)[0]?.[0]) ?? id);
}

function emptyWords(state: RunState, { id, kind }: TerminalPaneModel): string {
  const isGoing = isActive(state.status);
  if (kind === 'agent') return isGoing && id === slotName(1) ? 'Getting ready…' : 'The agent has not started.';
  if (proposesPlan(state.spec.flow)) return 'Planning changes nothing, so there is nothing to check.';
  if (state.settings.checks.length === 0 && !proposesChecks(state.spec.flow))
    return 'This project has no checks, so the work cannot be verified.';
  return isGoing ? 'The checks run here once the agent says it is done.' : 'No check has run.';
}
