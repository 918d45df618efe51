import { type Check, selectChecks } from '../flow/checks';
import { loopOf, type Stage, stageOf } from '../flow/flow';
import { blankProof, type Proof } from '../proof/proof';
import { deliveriesOf, startsRound } from './deliveries';
import { latestDocument } from './documents';
import { hearerOf, NOTE_WAITING } from './hearing';
import {
  type Evidence,
  type Item,
  lineageOf,
  type Phase,
  type PlainPhase,
  type Question,
  type RunState,
} from './state';
import { ask, fail, finish, running, toMerge, toPhase } from './transitions';
import { withFinalProof } from './unchanged';
import { worksApart } from './work';

/** The last visit that a stage allows this item. */
export function visitLimit(state: RunState, item: Item, stage: string = item.stage): number {
  return stageOf(state.spec.flow, { loop: item.loop, stage }).maxVisits + (item.forgiven[stage] ?? 0);
}

type Position = Pick<Item, 'loop' | 'stage' | 'phase'>;

/** The checks of the item's stage or, once the target has been merged in, the last ones that it had to pass. */
export function checksFor(state: RunState, item: Position): Check[] {
  const check = checkingStage(state, item)?.check;
  return check ? selectChecks(state.settings.checks, check.run) : [];
}

export function checkingStage({ spec: { flow } }: RunState, item: Position): Stage | undefined {
  return item.phase === 'recheck'
    ? loopOf(flow, item.loop).stages.findLast((each) => each.check?.expect === 'pass')
    : stageOf(flow, item);
}

/** What the item's last commit is to say of its proof. `isProved`: the proof is about that commit's files. */
export function sealOf(state: RunState, item: Item, isProved: boolean): Proof | undefined {
  if (isProved) return item.proof;
  return checksFor(state, { ...item, phase: 'recheck' }).length ? undefined : blankProof('unchecked');
}

/** Starts a visit. Past the limit the item fails there, ready for the person to allow more. */
export function visit(state: RunState, item: Item, stage: string, evidence?: Evidence): Item {
  const count = (item.visits[stage] ?? 0) + 1;
  const arrived: Item = {
    ...toPhase(item, 'turn'),
    stage,
    evidence,
    attempts: 0,
    lastAttempt: undefined,
    prompt: undefined,
    refusals: [],
    guardSnapshot: stage === item.stage ? item.guardSnapshot : undefined,
  };
  if (count > visitLimit(state, item, stage)) {
    const tries = count === 2 ? '1 try' : `${count - 1} tries`;
    const trouble = `${evidence?.reason ?? `Still at "${stage}"`} after ${tries}`;
    if (stageOf(state.spec.flow, arrived).onLimit === 'fail') return fail(arrived, trouble);
    const history = item.notes
      .filter((note) => note.status === 'fail')
      .map((note) => `- ${note.findings ?? note.summary ?? ''}`);
    return ask(arrived, {
      kind: 'limit',
      text: `${trouble}. How should it go on?`,
      output: history.join('\n') || evidence?.output,
    });
  }
  const entered = { ...arrived, visits: { ...item.visits, [stage]: count } };
  return stageOf(state.spec.flow, entered).agent ? entered : passGate(state, entered);
}

/** Follows the stage's failure route. */
export function sendBack(state: RunState, item: Item, evidence: Evidence): Item {
  const { name, onFail } = stageOf(state.spec.flow, item);
  const sent = visit(state, item, onFail, evidence);
  const isAtLimit = sent.visits[onFail] === item.visits[onFail];
  return isAtLimit ? sent : { ...sent, returns: { ...sent.returns, [name]: (sent.returns?.[name] ?? 0) + 1 } };
}

/** Landing failed: the last agent that worked on the item gets to mend it. */
export function sendToMend(state: RunState, item: Item, evidence: Evidence): Item {
  const stage = loopOf(state.spec.flow, item.loop).stages.findLast(
    (each) => each.agent && !each.readOnly && item.visits[each.name],
  );
  if (stage) return visit(state, { ...item, guardSnapshot: undefined }, stage.name, evidence);
  return fail({ ...toMerge(item), evidence }, evidence.reason);
}

/** Back to an agent, if a note has come since the last one began. That uses up no try. */
function toHearNote(state: RunState, item: Item): Item | undefined {
  const stage = hearerOf(state, item);
  if (!stage) return undefined;
  const forgiven = { ...item.forgiven, [stage]: (item.forgiven[stage] ?? 0) + 1 };
  return visit(state, { ...item, forgiven, guardSnapshot: undefined }, stage, { reason: NOTE_WAITING, output: '' });
}

/** The last step before its work reaches the person. */
export function toLanding(state: RunState, item: Item & { phase: 'recheck' }): Item {
  return toHearNote(state, item) ?? { ...item, phase: 'land' };
}

const GATES: PlainPhase[] = ['turn', 'check', 'approve', 'commit'];

/** The item's phase has passed: on to the stage's next gate, the next stage, or landing. */
export function passGate(state: RunState, item: Item): Item {
  const stage = stageOf(state.spec.flow, item);
  const passed = (GATES as Phase[]).indexOf(item.phase);
  const gate = GATES.slice(passed + 1).find((each) => hasGate(state, item, stage, each));
  // Between stages, the next one's agent hears it.
  const hearing = (item.phase === 'turn' || gate || !stage.next) && toHearNote(state, item);
  if (hearing) return hearing;
  if (gate === 'approve') return ask(toPhase(item, gate), approvalOf(state, item, stage));
  if (gate) return toPhase(item, gate);
  if (stage.next) return visit(state, item, stage.next);
  if (!worksApart(state, item)) return wrapUp(state, withFinalProof(state, item));
  return loopOf(state.spec.flow, item.loop).scratch ? toPhase(item, 'drop') : toMerge(item);
}

function approvalOf(state: RunState, item: Item, { approve, choose }: Stage): Question {
  const document = lineageOf(state, item).map(latestDocument).find(Boolean);
  const text = typeof approve === 'string' ? approve : undefined;
  if (choose) return { kind: 'choice', text: text ?? 'Which way should it go?', options: item.notes.at(-1)?.options };
  return { kind: 'approval', text: text ?? item.summary ?? item.title, document };
}

/** Its work is where it belongs. What remains is to hand over the items that it made. */
export function wrapUp(state: RunState, item: Item): Item {
  const deliveries = deliveriesOf(state.spec.flow, item);
  if (deliveries.length === 0) return finish(item);
  const delivering = toPhase(running(finish(item)), 'deliver');
  const backward = deliveries.filter(({ loop }) => startsRound(state.spec.flow, item.loop, loop));
  if (backward.length === 0 || state.round < state.spec.flow.maxRounds) return delivering;
  const output = backward.flatMap(({ tasks }) => tasks.map((task) => `- ${task.title}`)).join('\n');
  return ask(delivering, {
    kind: 'approval',
    text: `That was round ${state.round}, the limit. Start another for these?`,
    output,
  });
}

function hasGate(state: RunState, item: Item, stage: Stage, gate: Phase): boolean {
  if (gate === 'check') return checksFor(state, item).length > 0;
  if (gate === 'approve') return stage.approve !== false || stage.choose !== undefined;
  if (loopOf(state.spec.flow, item.loop).scratch) return false;
  return worksApart(state, item) && (stage.commit || !stage.next);
}
