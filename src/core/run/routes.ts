import { type Check, selectChecks } from '../flow/checks';
import { loopOf, type Stage, stageOf } from '../flow/flow';
import { blankProof, type Proof } from '../proof/proof';
import { deliveriesOf, startsRound } from './deliveries';
import { latestDocument } from './documents';
import { hearerOf, NOTE_WAITING } from './hearing';
import { proposedChecks } from './proposals';
import { goesAsDraft } from './stack/drafts';
import { lineageOf, type RunState } from './state';
import type { Evidence, Phase, PlainPhase, Question, Task } from './task';
import { ask, fail, finish, running, toLand, toMerge, toPhase } from './transitions';
import { withFinalProof } from './unchanged';
import { worksApart } from './work';

/** The stage with which the task begins. */
export function firstStageOf({ spec: { flow } }: RunState, task: Task): string | undefined {
  return task.mend?.stage ?? loopOf(flow, task.loop).stages[0]?.name;
}

/** The task's stage, with the ways out of it. A mend keeps to its one stage, and its pull request is where it is approved. */
function routedStageOf({ spec: { flow } }: RunState, task: Task): Stage {
  const stage = stageOf(flow, task);
  const alone = { next: undefined, onFail: stage.name, onLimit: 'fail', approve: false, choose: undefined } as const;
  return task.mend ? { ...stage, ...alone } : stage;
}

/** The last try that a stage allows this task. */
export function tryLimit(state: RunState, task: Task, stage: string = task.stage): number {
  return stageOf(state.spec.flow, { loop: task.loop, stage }).maxVisits + (task.forgiven[stage] ?? 0);
}

type Position = Pick<Task, 'loop' | 'stage' | 'phase'> & Partial<Pick<Task, 'notes'>>;

/** The checks of the task's stage or, once the target has been merged in, the last ones that it had to pass. */
export function checksFor(state: RunState, task: Position): Check[] {
  const { check, proposesChecks } = checkingStage(state, task) ?? {};
  if (proposesChecks) return proposedChecks(task);
  return check ? selectChecks(state.settings.checks, check.run) : [];
}

export function checkingStage({ spec: { flow } }: RunState, task: Position): Stage | undefined {
  return task.phase === 'recheck'
    ? loopOf(flow, task.loop).stages.findLast((each) => each.check?.expect === 'pass')
    : stageOf(flow, task);
}

/** What the task's last commit is to say of its proof. `isProved`: the proof is about that commit's files. */
export function sealOf(state: RunState, task: Task, isProved: boolean): Proof | undefined {
  if (isProved) return task.proof;
  return checksFor(state, { ...task, phase: 'recheck' }).length ? undefined : blankProof('unchecked');
}

/** Starts a try. Past the limit the task fails there, ready for the person to allow more. */
export function enterStage(state: RunState, task: Task, stage: string, evidence?: Evidence): Task {
  const count = (task.tries[stage] ?? 0) + 1;
  const arrived: Task = {
    ...toPhase(task, 'turn'),
    stage,
    evidence,
    retries: 0,
    refusals: [],
    guardSnapshot: stage === task.stage ? task.guardSnapshot : undefined,
  };
  if (count > tryLimit(state, task, stage)) {
    const tries = count === 2 ? '1 try' : `${count - 1} tries`;
    const trouble = `${evidence?.reason ?? `Still at "${stage}"`} after ${tries}`;
    if (routedStageOf(state, arrived).onLimit === 'fail') return fail(arrived, trouble);
    const history = task.notes
      .filter((note) => note.status === 'fail')
      .map((note) => `- ${note.findings ?? note.summary ?? ''}`);
    return ask(arrived, {
      kind: 'limit',
      text: `${trouble}. How should it go on?`,
      output: history.join('\n') || evidence?.output,
    });
  }
  const entered = { ...arrived, tries: { ...task.tries, [stage]: count } };
  return stageOf(state.spec.flow, entered).agent ? entered : passGate(state, entered);
}

/** Follows the stage's failure route. */
export function sendBack(state: RunState, task: Task, evidence: Evidence): Task {
  const { name, onFail } = routedStageOf(state, task);
  const sent = enterStage(state, task, onFail, evidence);
  const isAtLimit = sent.tries[onFail] === task.tries[onFail];
  return isAtLimit ? sent : { ...sent, returns: { ...sent.returns, [name]: (sent.returns[name] ?? 0) + 1 } };
}

/** Landing failed: the last agent that worked on the task gets to mend it. */
export function sendToMend(state: RunState, task: Task, evidence: Evidence): Task {
  const stage = loopOf(state.spec.flow, task.loop).stages.findLast(
    (each) => each.agent && !each.readOnly && task.tries[each.name],
  );
  if (stage) return enterStage(state, { ...task, guardSnapshot: undefined }, stage.name, evidence);
  return fail({ ...toMerge(task), evidence }, evidence.reason);
}

/** Back to an agent, if a note has come since the last one began. That uses up no try. */
function toHearNote(state: RunState, task: Task): Task | undefined {
  const stage = hearerOf(state, task);
  if (!stage) return undefined;
  const forgiven = { ...task.forgiven, [stage]: (task.forgiven[stage] ?? 0) + 1 };
  return enterStage(state, { ...task, forgiven, guardSnapshot: undefined }, stage, {
    reason: NOTE_WAITING,
    output: '',
  });
}

/** The last step before its work reaches the person. */
export function toLanding(state: RunState, task: Task & { phase: 'recheck' }): Task {
  return toHearNote(state, task) ?? toLand(task);
}

const GATES: PlainPhase[] = ['turn', 'check', 'approve', 'commit'];

/** The task's phase has passed: on to the stage's next gate, the next stage, or landing. */
export function passGate(state: RunState, task: Task): Task {
  const stage = routedStageOf(state, task);
  const passed = (GATES as Phase[]).indexOf(task.phase);
  const gate = GATES.slice(passed + 1).find((each) => hasGate(state, task, stage, each));
  // Between stages, the next one's agent hears it.
  const hearing = (task.phase === 'turn' || gate || !stage.next) && toHearNote(state, task);
  if (hearing) return hearing;
  if (gate === 'approve') return ask(toPhase(task, gate), approvalOf(state, task, stage));
  if (gate === 'check' && goesAsDraft(state, task, stage)) return { ...toPhase(task, 'commit'), draft: task.work };
  if (gate) return toPhase(task, gate);
  if (stage.next) return enterStage(state, task, stage.next);
  if (!worksApart(state, task)) return wrapUp(state, withFinalProof(state, task));
  return loopOf(state.spec.flow, task.loop).scratch ? toPhase(task, 'drop') : toMerge(task);
}

function approvalOf(state: RunState, task: Task, { approve, choose }: Stage): Question {
  const document = lineageOf(state, task).map(latestDocument).find(Boolean);
  const text = typeof approve === 'string' ? approve : undefined;
  if (choose) return { kind: 'choice', text: text ?? 'Which way should it go?', options: task.notes.at(-1)?.options };
  return { kind: 'approval', text: text ?? task.summary ?? task.title, document };
}

/** Its work is where it belongs. What remains is to hand over the tasks that it made. */
export function wrapUp(state: RunState, task: Task): Task {
  const deliveries = deliveriesOf(state.spec.flow, task);
  if (deliveries.length === 0) return finish(task);
  const delivering = toPhase(running(finish(task)), 'deliver');
  const backward = deliveries.filter(({ loop }) => startsRound(state.spec.flow, task.loop, loop));
  if (backward.length === 0 || state.round < state.spec.flow.maxRounds) return delivering;
  const output = backward.flatMap(({ tasks }) => tasks.map(({ title }) => `- ${title}`)).join('\n');
  return ask(delivering, {
    kind: 'approval',
    text: `That was round ${state.round}, the limit. Start another for these?`,
    output,
  });
}

function hasGate(state: RunState, task: Task, stage: Stage, gate: Phase): boolean {
  if (gate === 'check') return checksFor(state, task).length > 0;
  if (gate === 'approve') return stage.approve !== false || stage.choose !== undefined;
  if (loopOf(state.spec.flow, task.loop).scratch) return false;
  return worksApart(state, task) && (stage.commit || !stage.next);
}
