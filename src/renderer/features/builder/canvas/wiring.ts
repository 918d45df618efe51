// Changes to how loops are joined. Each takes several edits, so that what a person would expect to keep is kept.
import type { Draft, Edit, FlowOutline, NewLoop, Values } from '../../../../core/builder/draft';
import { applyEdit } from '../../../../core/builder/edit';
import { FIRST_QUESTION, handoversOf } from '../../../../core/builder/handovers';
import { inspect } from '../../../../core/builder/inspect';
import { deliversTo, loopOf, receivesTasks } from '../../../../core/flow/flow';
import { findsOwnWork } from '../../../../core/flow/source';
import { Problem } from '../../../../core/problem';
import { addedPlace } from '../../../store/selection';
import { withParts } from '../written';

/** Where a stage puts the tasks that it writes while no loop takes them. */
export const PLAN_FILE = 'plan.md';

export interface Gap {
  from?: string;
  to?: string;
}

/** Edits that are worked out from the flow as the steps before left it. */
export type Step = (outline: FlowOutline) => Edit[];

export function rewire(draft: Draft, steps: Step[]): Draft {
  return [...steps, tieLooseEnds].reduce((before, step) => {
    const { outline } = inspect(before);
    if (!outline) throw new Problem('Mend the YAML first.');
    return step(outline).reduce((each, edit) => applyEdit(each, edit), before);
  }, draft);
}

function redirect({ loops }: FlowOutline, loop: string, isMeant: (produces: Values) => boolean, file?: string): Edit[] {
  return (loops[loop]?.stages ?? []).flatMap(({ name, produces }): Edit[] =>
    produces && isMeant(withParts(produces, {}, 'loop'))
      ? [
          {
            kind: 'set',
            loop,
            stage: String(name),
            key: 'produces',
            value: withParts(produces, { loop: undefined, file }, 'loop'),
          },
        ]
      : [],
  );
}

/** Frees the tasks that `from` writes for `to` or for nobody, so that its next link takes them. */
function release(outline: FlowOutline, from: string, to?: string): Edit[] {
  return redirect(outline, from, ({ loop, file }) => file === PLAN_FILE || (loop !== undefined && loop === to));
}

/** Tasks that no loop takes go to a file, and a loop that is handed none asks the person. */
function tieLooseEnds(outline: FlowOutline): Edit[] {
  return outline.flow.loops.flatMap(({ key, taskFile, input }): Edit[] => [
    ...redirect(outline, key, ({ loop, file }) => !loop && !file, PLAN_FILE),
    ...(taskFile && !input && !receivesTasks(outline.flow, key)
      ? [{ kind: 'set', loop: key, key: 'input', value: FIRST_QUESTION } as const]
      : []),
  ]);
}

export function connecting(from: string, to: string): Step {
  return (outline) => [...release(outline, from), { kind: 'link', from, to }];
}

export function disconnecting(from: string, to: string): Step {
  return (outline) => [...release(outline, from, to), { kind: 'unlink', from, to }];
}

export function adding(before: FlowOutline, loop: NewLoop, { from, to }: Gap): Step[] {
  const carriesTasks = handoversOf(before.loops[from ?? '']?.values ?? {}).some((handover) => handover.to === to);
  if (from && to && carriesTasks && loop.values?.items) return [() => [{ kind: 'insert-loop', ...loop, from, to }]];
  return [
    ...(from && to ? [disconnecting(from, to)] : []),
    (outline) => [...(from ? release(outline, from) : []), { kind: 'add-loop', ...loop, after: from }],
    (outline) => (to ? [{ kind: 'link', from: String(addedPlace(before, outline)?.loop), to }] : []),
  ];
}

function neighboursOf({ flow }: FlowOutline, loop: string): { feeders: string[]; followers: string[] } {
  const followers = flow.loops.filter(({ fedBy }) => fedBy.includes(loop)).map(({ key }) => key);
  return { feeders: loopOf(flow, loop).fedBy, followers };
}

/** What the loop was handed goes to the loops after it. */
export function deleting(before: FlowOutline, loop: string): Step[] {
  const { feeders, followers } = neighboursOf(before, loop);
  const heirs = followers.filter((key) => loopOf(before.flow, key).taskFile);
  return [
    (outline) => [...feeders.flatMap((feeder) => release(outline, feeder, loop)), { kind: 'delete', loop }],
    ...feeders.flatMap((feeder) => heirs.map((heir) => connecting(feeder, heir))),
  ];
}

/** The loops on either side are joined, and the loop is joined into the gap. */
export function moving(before: FlowOutline, loop: string, { from, to }: Gap): Step[] {
  const { loops } = before.flow;
  const keys = loops.map(({ key }) => key);
  const isPlainChain =
    new Set(loops.map(findsOwnWork)).size <= 1 &&
    loops.every(
      ({ fedBy, stages }, at) =>
        fedBy.join() === (keys[at - 1] ?? '') && stages.every(({ produces, findings }) => !produces && !findings?.loop),
    );
  if (isPlainChain)
    return [() => [{ kind: 'move', loop, index: keys.filter((key) => key !== loop).indexOf(from ?? '') + 1 }]];
  const { feeders, followers } = neighboursOf(before, loop);
  return [
    ...feeders.map((feeder) => disconnecting(feeder, loop)),
    ...followers.map((follower) => disconnecting(loop, follower)),
    ...feeders.flatMap((feeder) => followers.map((follower) => connecting(feeder, follower))),
    ...(from && to ? [disconnecting(from, to)] : []),
    ...(from ? [connecting(from, loop)] : []),
    ...(to ? [connecting(loop, to)] : []),
  ];
}

/** Only a list takes tasks. The loops before it go on being waited for. */
export function changingSource(before: FlowOutline, loop: string, source: string): Step[] {
  const { fedBy } = loopOf(before.flow, loop);
  const set = (key: string, value?: unknown): Edit => ({ kind: 'set', loop, key, value });
  if (source === 'list') return [() => [set('items', true)], ...fedBy.map((from) => connecting(from, loop))];
  const completion = before.loops[loop]?.values.completion ?? 'ALL DONE';
  return [
    ...before.flow.loops.filter((each) => deliversTo(each, loop)).map(({ key }) => disconnecting(key, loop)),
    () => fedBy.map((from) => ({ kind: 'link', from, to: loop, waitOnly: true })),
    () => (source === 'once' ? [set('items', 'once')] : [set('items'), set('forward'), set('completion', completion)]),
  ];
}
