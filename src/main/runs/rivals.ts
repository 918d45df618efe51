// Runs that were branched from one another are rivals: each has a result of the same work, and a project wants one.
import { Problem } from '../../core/problem';
import { apply } from '../../core/run/apply';
import type { Change, Fact } from '../../core/run/events';
import { findTask, type RunState } from '../../core/run/state';
import { type RunSummary, summarise } from '../../core/run/summary';
import { targetOf } from '../../core/run/work';
import { JournalReader } from '../engine/journal';
import { betweenLandings } from '../engine/together/landing-queue';
import { makeMove, planRevert } from '../workspace/undo';
import { conclude } from './afterwards';
import type { Engine } from './engine';
import type { RunStore } from './store';

/** Something that a run did to the person's branch. */
interface Delivered extends Change {
  at: number;
  /** Of the task whose work it is, unless that has been undone. */
  title?: string;
}

/** The titles of the tasks whose results would be taken back if this run's work were added. */
export function rivalTasks(runs: RunStore, run: string): string[] {
  return [...new Set(rivalChanges(runs, run).flatMap(({ title }) => title ?? []))];
}

/** Brings the person's branch back to the past that the run shares with its rivals. Safe to repeat. */
export async function takeBackRivals(engine: Engine, project: string, run: string): Promise<void> {
  const runs = engine.runs(project);
  const { awaitsAdding, status, title } = summarise(runs.load(run));
  if (!awaitsAdding || (status !== 'done' && status !== 'failed')) return;
  if (rivalChanges(runs, run).length === 0) return;
  const message = `Take back the other result of "${title}"\n\nThe work of run ${run} takes its place.`;
  const refuse = (cause: string): Problem =>
    new Problem(
      `The other result was not taken back, and nothing was changed: ${cause} You can also keep both.`,
      'conflict',
    );
  await conclude(engine, project, run, (context) =>
    betweenLandings(engine.home, context.state, async (): Promise<Fact> => {
      const move = await planRevert(context, rivalChanges(runs, run), message, refuse);
      if (move) await makeMove(context, move, 'Ralph Studio: take back', refuse);
      return { type: 'rival-taken-back', change: move && { before: move.from, after: move.to } };
    }),
  );
}

/** What its rivals did to its branch that is no part of its own past, oldest first. */
function rivalChanges(runs: RunStore, run: string): Delivered[] {
  const rivals = rivalsOf(runs.list().runs, run);
  if (rivals.length === 0) return [];
  const own = deliveredBy(runs, run);
  const isOwn = ({ after }: Change): boolean => own.changes.some((each) => each.after === after);
  const changes = rivals
    .map((rival) => deliveredBy(runs, rival))
    .filter(({ state }) => state && own.state && targetOf(state) === targetOf(own.state))
    .flatMap(({ state, changes: all }) => {
      if (!state?.undoneBy) return all;
      // An undoing matters only where it also took away work that this run builds on.
      return all.some(isOwn) ? all.map((each) => ({ ...each, title: undefined })) : [];
    })
    .filter((change) => !isOwn(change));
  return [...new Map(changes.map((change) => [change.after, change])).values()].sort((a, b) => a.at - b.at);
}

function rivalsOf(all: RunSummary[], run: string): string[] {
  const parents = new Map(all.map(({ id, branchedFrom }) => [id, branchedFrom]));
  const originOf = (id: string): string => {
    const line = new Set([id]);
    for (const each of line) line.add(parents.get(each) ?? each);
    return [...line].at(-1) ?? id;
  };
  return all.flatMap(({ id }) => (id !== run && originOf(id) === originOf(run) ? id : []));
}

/** It includes what was delivered in the past that the run began with. */
function deliveredBy(runs: RunStore, run: string): { state?: RunState; changes: Delivered[] } {
  const changes: Delivered[] = [];
  let state: RunState | undefined;
  for (const event of new JournalReader(runs.locate(run)).next()) {
    const known = state?.changes.length;
    state = apply(state, event);
    const { at } = event;
    const title = 'item' in event ? findTask(state, event.item)?.title : undefined;
    changes.push(...state.changes.slice(known).map((change) => ({ ...change, at, title })));
    if (event.type === 'run-undone') changes.push({ before: `${event.commit}^`, after: event.commit, at });
  }
  return { state, changes };
}
