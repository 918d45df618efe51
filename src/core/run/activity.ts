import { CHECK_TITLES } from '../flow/checks';
import { loopOf } from '../flow/flow';
import { issueQueryOfFlow, runsStages } from '../flow/source';
import { failedTestsText } from '../proof/failure';
import type { Baseline } from '../proof/proof';
import { proofWords, TRIAL_WORDS } from '../proof/words';
import { agentTitle } from './agents';
import { billingWords } from './billing';
import { budgetNotice } from './budget';
import { nextAgent } from './chain';
import { checkpointsOf, checkpointWords, patternOf } from './checkpoints';
import { runCheckWords } from './command-words';
import { deliveriesOf } from './deliveries';
import type { RunEvent, Step } from './events';
import { LEFT_OUT_WORDS } from './holds';
import { type Permit, permitWords } from './permits';
import { pullLines } from './pulls/activity';
import { isPullCommand } from './pulls/model';
import { withDependants } from './review';
import { tryLimit } from './routes';
import { sandboxNotice } from './sandbox';
import type { RunSettings } from './spec';
import { jobIdOf, type RunState, taskOf } from './state';
import { summarise } from './summary';
import { hasPassed, type Task, tryNumberOf } from './task';
import { asVersion1 } from './version-1-task';
import { countWords, durationWords, SHORTAGE_WORDS, statusWords, toolWords, waitWords } from './words';
import { isPrivate, stillLeftOut, targetOf } from './work';

/** One line of progress, the same in the window's feed and on the command line. */
export interface Activity {
  seq: number;
  at: number;
  tone: 'info' | 'good' | 'bad' | 'attention';
  text: string;
  /** The task's label, where `text` begins with it and a separator. */
  subject?: string;
  detail?: string;
  /** The command, flag or branch behind `text`. The window keeps it among the details. */
  particulars?: string;
  item?: string;
  session?: number;
  /** What would let through the sandbox what this line says was blocked. */
  permit?: Permit;
}

type Line = Pick<Activity, 'tone' | 'text' | 'detail' | 'particulars' | 'permit'>;

/** What an event means to the person, given the states before and after it. Most events give one line or none. */
export function activityOf(event: RunEvent, before: RunState | undefined, after: RunState): Activity[] {
  const { seq, at } = event;
  if (!('item' in event) || !before || event.type === 'run-branched')
    return runLines(event, before, after).map((line) => ({ ...line, seq, at }));

  const [was, task] = [taskOf(before, event.item), taskOf(after, event.item)];
  const session = jobIdOf(task.step ?? was.step);
  const { flow } = after.spec;
  const subject = flow.folder || loopOf(flow, task.loop).taskFile || task.mend ? taskLabel(task) : undefined;
  const label = subject === undefined ? '' : `${subject} · `;
  return [eventLine(event, was, task, after), checkpointLine(event, session, after), consequence(was, task, after, at)]
    .filter((line) => line !== undefined)
    .map((line) => ({ ...line, text: label + line.text, subject, seq, at, item: task.key, session }));
}

/** Its id and title, unless the id was only made from the title. */
export function taskLabel({ id, title }: { id: string; title: string }): string {
  return /\d/.test(id) && id.length <= 12 && !id.startsWith('round-') ? `${id} ${title}` : title;
}

function sittingLines(settings: RunSettings): Line[] {
  const notice = sandboxNotice(settings);
  return [...(notice ? [{ tone: 'attention' as const, text: notice }] : []), ...billingLines(settings)];
}

function billingLines({ billing, overridingKeys = [] }: RunSettings): Line[] {
  const advice = billing ? '' : ' Choose where you start a run.';
  return overridingKeys.map((key) => ({
    tone: billing ? 'info' : 'attention',
    text: billingWords(key, billing) + advice,
    particulars: billing ? undefined : '--billing subscription or --billing key',
  }));
}

function runLines(event: RunEvent, before: RunState | undefined, after: RunState): Line[] {
  if (isPullCommand(event)) return pullLines(event, before ?? { ...after, base: undefined }, after);
  switch (event.type) {
    case 'run-started':
      return [
        { tone: 'info', text: `Started: ${event.spec.title}` },
        ...[...event.spec.notices, budgetNotice(event) ?? []].flat().map((text): Line => ({ tone: 'attention', text })),
        ...sittingLines(event.settings),
      ];
    case 'run-resumed':
      return [
        { tone: 'info', text: event.isTending ? 'Going on for its pull requests' : 'Resumed' },
        ...sittingLines(event.settings),
      ];
    case 'permitted':
      return event.permits.map((permit) => ({ tone: 'info', text: `You allowed ${permitWords(permit)}` }));
    case 'halt-requested':
      return [{ tone: 'info', text: event.how === 'pause' ? 'Pausing once the current steps have ended' : 'Stopping' }];
    case 'run-halted':
      return [{ tone: event.status === 'failed' ? 'bad' : 'info', text: statusWords(summarise(after)) }];
    case 'tests-excused':
      return [
        {
          tone: 'info',
          text: `${countWords(event.tests.length, 'test')} may go on failing`,
          detail: event.tests.join('\n'),
        },
      ];
    case 'run-queued':
      return event.shortage ? [{ tone: 'attention', text: SHORTAGE_WORDS[event.shortage] }] : [];
    case 'limit-learned':
      return [
        { tone: 'attention', text: `Another run found ${agentTitle(event.agent)} at its limit`, detail: event.message },
      ];
    case 'waits-skipped':
      return [{ tone: 'info', text: 'Trying now' }];
    case 'run-branched':
      return [{ tone: 'info', text: 'Branched here. The work is kept apart', particulars: `on ${event.branch}` }];
    case 'delivery-chosen':
      if (event.deliver === 'pr') return [{ tone: 'info', text: 'Preparing the work for a pull request' }];
      return event.deliver === 'merge'
        ? [{ tone: 'info', text: `Adding the work to your ${isPrivate(after) ? 'folder' : 'project'}` }]
        : [];
    case 'items-unticked':
      return event.items
        .map((key) => taskOf(after, key))
        .map((task) => ({
          tone: 'info',
          text: `${taskLabel(task)} was ${task.issue ? 'reopened' : 'unticked'}, so it runs again`,
        }));
    case 'changes-requested':
      return [
        { tone: 'info', text: 'You asked for changes', detail: event.comments.map(({ text }) => text).join('\n') },
      ];
    case 'tasks-reopened':
      return [tasksLine('You reopened', event.items, after)];
    case 'tasks-kept':
      return event.isKept ? [tasksLine('You kept', event.items, after)] : [];
    case 'drop-ended':
      return event.isDone ? [tasksLine('You took back the work of', before?.dropping?.items ?? [], after)] : [];
    case 'run-undone':
      return [
        {
          tone: 'info',
          text: 'Undone',
          particulars: isPrivate(after) ? undefined : `by commit ${event.commit.slice(0, 7)}`,
        },
      ];
    case 'rival-taken-back':
      return event.change ? [{ tone: 'info', text: 'The other result of this work was taken back' }] : [];
    case 'run-discarded':
      return event.isCleared ? [{ tone: 'info', text: 'Discarded' }] : [];
    case 'loop-completed':
      return [{ tone: 'info', text: `${loopOf(after.spec.flow, event.loop).name} is complete, going by its own word` }];
    case 'round-started': {
      const text = `${loopOf(after.spec.flow, event.loop).name} has been left work, which takes round ${after.round}`;
      return [{ tone: 'info', text, detail: event.work.join('\n') }];
    }
    case 'warned':
      return [{ tone: 'attention', text: event.message }];
    case 'items-listed': {
      if (!before || before.tasks.some((task) => task.step?.kind === 'deliver')) return [];
      const isFirstListing = before.jobs.length === 0 && !before.tasks.some((task) => task.loop === event.loop);
      if (isFirstListing) return [];
      const changed = event.items.map((task) => `${taskLabel(task)}${task.mark ? ` (marked ${task.mark})` : ''}`);
      const detail = [...changed, ...event.removed.map((id) => `${id} (removed)`)].join('\n');
      const text = issueQueryOfFlow(after.spec.flow)
        ? 'The issues have changed, and the run follows them'
        : 'The task file was edited, and the run follows it';
      return [{ tone: 'info', text, detail }];
    }
    default:
      return [];
  }
}

function tasksLine(lead: string, keys: string[], state: RunState): Line {
  const detail = keys.map((key) => taskLabel(taskOf(state, key))).join('\n');
  return { tone: 'info', text: `${lead} ${countWords(keys.length, 'task')}`, detail };
}

function eventLine(event: RunEvent, was: Task, task: Task, state: RunState): Line | undefined {
  switch (event.type) {
    case 'step-started':
      return stepLine(event.step, task, state);
    case 'sandbox-blocked': {
      const { tried, permit } = event.block;
      return { tone: 'attention', text: `The sandbox kept it from ${permitWords(tried)}`, permit };
    }
    case 'draft-overdue':
      return { tone: 'info', text: 'Its check takes long, so it lets the others pass' };
    case 'job-placed': {
      const { worker } = event.placement;
      return worker && task.step?.kind === 'turn' ? { tone: 'info', text: `On the worker ${worker}` } : undefined;
    }
    case 'try-rejoined':
      return { tone: 'info', text: 'Catching up with its try' };
    case 'looked-again':
      return { tone: 'info', text: 'Trying again' };
    case 'answered':
      return { tone: 'info', text: 'You answered', detail: event.text || undefined };
    case 'document-edited':
      return { tone: 'info', text: 'The run follows your edit of the document' };
    case 'noted':
      return { tone: 'info', text: 'You sent a note for its next try', detail: event.text };
    case 'taken-over':
      return { tone: 'info', text: 'You took over' };
    case 'step-interrupted':
      return was.step?.kind === 'turn' && was.step.isTakeover && state.status === 'running'
        ? { tone: 'info', text: 'You handed it back' }
        : undefined;
    case 'item-skipped':
      return { tone: 'info', text: 'Skipped' };
    case 'item-withdrawn': {
      if (task.withdrawn === was.withdrawn) return undefined;
      const others = withDependants(state, task).filter((each) => each !== task && each.withdrawn);
      const too = others.length
        ? ` So ${others.length === 1 ? 'is' : 'are'} ${countWords(others.length, 'task')} that needed its work.`
        : '';
      const detail = others.map(taskLabel).join('\n') || undefined;
      return { tone: 'attention', text: `${event.reason} It is skipped.${too}`, detail };
    }
    case 'turn-attended':
      if (!event.wait || task.step?.kind !== 'turn') return undefined;
      return { tone: 'attention', text: waitWords(task.step.agent, event.wait) };
    case 'turn-ended':
      return tryLine(event, task, state);
    case 'baseline-found':
      return baselineLine(event.baseline);
    case 'unchanged-asked':
      return { tone: 'attention', text: `Needs you: ${task.question?.text}`, detail: task.question?.output };
    case 'work-checked':
    case 'check-ended':
      if (task.notes !== was.notes)
        return { tone: 'good', text: 'The check fails, as it has to here', detail: task.checks.at(-1)?.output };
      if (
        event.type === 'work-checked' ||
        was.step?.kind !== 'check' ||
        was.step.trial ||
        !hasPassed(event) ||
        (task.evidence !== was.evidence && task.evidence)
      )
        return undefined;
      return {
        tone: 'good',
        text: `${CHECK_TITLES[was.step.check.name]} passed${event.failed ? ', but for those that may go on failing' : ''}`,
        detail: event.output || undefined,
      };
    case 'committed':
    case 'landed': {
      const { commits = [], stat = '', branch = targetOf(state) } = event.landing ?? {};
      if (commits.length === 0 || (task.pull && task.phase === 'merge')) return undefined;
      if (isPrivate(state))
        return {
          tone: 'good',
          text: branch === state.spec.branch ? 'Kept apart' : 'Saved in your folder',
          detail: stat,
        };
      const detail = [...commits.map(({ id, subject }) => `${id.slice(0, 7)} ${subject}`), stat].join('\n');
      return {
        tone: 'good',
        text: task.pull
          ? 'Ready for its pull request'
          : branch === state.spec.branch
            ? 'Kept apart'
            : 'Added to your project',
        particulars: `${countWords(commits.length, 'commit')} on ${branch}`,
        detail,
      };
    }
    case 'step-blocked':
      return task.cannotBeShelved
        ? { tone: 'attention', text: `Its work could not be put aside. ${event.message}` }
        : undefined;
    case 'delivered': {
      const lines = deliveriesOf(state.spec.flow, task).map(
        ({ loop, file, tasks }) =>
          `${countWords(tasks.length, 'task')} to ${loop ? loopOf(state.spec.flow, loop).name : file}`,
      );
      return {
        tone: 'info',
        text: `Handed on ${lines.join(' and ')}`,
        detail: event.items.map(({ id }) => id).join('\n') || undefined,
      };
    }
    case 'dropped':
      return event.ref
        ? { tone: 'info', text: 'Its experiments do not land', detail: `They are kept in git as ${event.ref}` }
        : undefined;
    case 'shelved':
      if (!event.branch) return undefined;
      return {
        tone: 'info',
        text: 'Its work is kept',
        particulars: isPrivate(state) ? undefined : `on the branch ${event.branch}`,
      };
    default:
      return undefined;
  }
}

function baselineLine({ failing, failedChecks }: Baseline): Line {
  if (failedChecks.length === 0) return { tone: 'info', text: 'Before any work, the checks pass' };
  const what = failing.length ? countWords(failing.length, 'test') : countWords(failedChecks.length, 'check');
  const text = `Before any work, ${what} ${(failing.length || failedChecks.length) === 1 ? 'fails' : 'fail'}`;
  return {
    tone: 'info',
    text,
    detail: failedTestsText(failing) || undefined,
    particulars: failing.length ? undefined : failedChecks.join(', '),
  };
}

function checkpointLine(event: RunEvent, id: number | undefined, state: RunState): Line | undefined {
  const job = event.type === 'turn-ended' ? state.jobs[(id ?? 0) - 1] : undefined;
  const reached = job && patternOf(state, job) ? checkpointsOf(state).find((each) => each.session === id) : undefined;
  return reached && { tone: 'info', text: `Checkpoint: ${checkpointWords(reached.name)}`, particulars: reached.name };
}

function stepLine(step: Step, task: Task, state: RunState): Line | undefined {
  if (step.kind === 'setup')
    return {
      tone: 'info',
      text: `Setting up ${step.isWithin ? 'a clean copy for the checks' : 'its copy of the project'}`,
      particulars: step.command,
    };
  if (step.kind === 'commit' && step.session) return { tone: 'info', text: "Saving, with the project's own rules" };
  if (step.kind === 'check') {
    const own = task.phase === 'recheck' && !task.draft ? 'Checking again with the latest work' : 'Checking';
    const { command } = step.check;
    const text = `${step.trial ? TRIAL_WORDS[step.trial] : own}: ${runCheckWords(state, command)}`;
    return { tone: 'info', text, particulars: command };
  }
  if (step.kind !== 'turn' || step.isTakeover) return undefined;
  const stage = loopOf(state.spec.flow, task.loop).stages.length > 1 ? ` on ${task.stage}` : '';
  return { tone: 'info', text: `${agentTitle(step.agent)} is working${stage} (try ${tryNumberOf(task)})` };
}

function tryLine(
  { result, failure, tools, at }: Extract<RunEvent, { type: 'turn-ended' }>,
  task: Task,
  state: RunState,
): Line | undefined {
  if (failure && ['limited', 'signed-out', 'unpaid', 'missing'].includes(failure.kind)) {
    // With no agent left, the question that follows says it all.
    const next = nextAgent(state, task, at);
    const plan =
      next && next.from > at
        ? `Waiting ${durationWords(next.from - at)} for ${agentTitle(next.agent)}.`
        : `${agentTitle(next?.agent ?? '')} takes over.`;
    return next && { tone: 'attention', text: `${failure.message} ${plan}` };
  }
  if (result?.status !== 'done') return undefined;
  const used = toolWords(tools);
  return { tone: 'info', text: `The agent says it is done${used && ` (tools: ${used})`}`, detail: result.summary };
}

/** Where the event sent the task. */
function consequence(was: Task, task: Task, state: RunState, at: number): Line | undefined {
  if (task.stacked?.isAside && !was.stacked?.isAside)
    return { tone: 'info', text: 'It does not fit on the tasks ahead of it, and waits to see whether they land' };
  if (was.stacked && was.draft && task.phase === 'check' && task.status === 'running' && state.status === 'running')
    return { tone: 'info', text: 'It is checked by itself first' };
  if (task.status !== was.status) {
    if (task.status === 'done') return doneLine(task);
    if (task.status === 'failed') return { tone: 'bad', text: task.trouble, detail: task.evidence?.output };
    if (task.question)
      return { tone: 'attention', text: `Needs you: ${task.question.text}`, detail: task.question.output };
  }
  if (task.evidence && task.evidence !== was.evidence && !runsStages(loopOf(state.spec.flow, task.loop)))
    return undefined;
  if (task.evidence && (task.tries[task.stage] ?? 0) > (was.tries[task.stage] ?? 0)) {
    const route = task.stage === was.stage ? 'trying again' : `on to ${task.stage}`;
    const text = `${task.evidence.reason}, ${route} (${tryNumberOf(task)} of ${tryLimit(state, task)})`;
    return { tone: 'bad', text, detail: task.evidence.output };
  }
  if (task.retries > was.retries) {
    return { tone: 'bad', text: `${task.lastFailure}; trying again in ${durationWords((task.notBefore ?? at) - at)}` };
  }
  return undefined;
}

function doneLine(task: Task): Line {
  const leftOut = stillLeftOut(task);
  if (leftOut.length) {
    const detail = leftOut.map(({ path, why }) => `${path} (${LEFT_OUT_WORDS[why]})`).join('\n');
    return { tone: 'attention', text: `Finished, with ${countWords(leftOut.length, 'file')} left out`, detail };
  }
  const { left = [] } = asVersion1(task);
  if (left.length) {
    const text = `Finished; ${countWords(left.length, 'file')} that you had edited too stayed out of the history`;
    return { tone: 'attention', text, detail: left.join('\n') };
  }
  const { proof } = task;
  if (proof) {
    const text = {
      proven: 'Finished',
      checked: 'Finished',
      unchecked: 'Finished, not verified',
      unchanged: 'Nothing was changed',
    }[proof.level];
    return { tone: proof.level === 'proven' ? 'good' : 'info', text, detail: proofWords(proof) };
  }
  if (task.checks.length) return { tone: 'good', text: 'Finished' };
  return { tone: 'info', text: task.commits.length ? 'Finished, not verified' : 'Finished' };
}
