import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { RunRef } from '../../core/api/desktop';
import { usesWorkspace } from '../../core/flow/workspace';
import { paragraphs } from '../../core/formats/markdown';
import { Problem } from '../../core/problem';
import type { Comment } from '../../core/run/events';
import { requestOf } from '../../core/run/feedback';
import { subjectsOf } from '../../core/run/follow-up';
import { pullsWithWork } from '../../core/run/pulls/pull';
import { commentsRefusal, reviewRefusal, whyNewRun } from '../../core/run/review';
import type { RunSettings } from '../../core/run/spec';
import { isActive } from '../../core/run/state';
import type { Task } from '../../core/run/task';
import { contextOf } from '../runs/afterwards';
import type { BegunRun, Engine } from '../runs/engine';
import { taskChanges } from '../workspace/net-changes';
import type { RunContext } from '../workspace/places';
import { startLoop } from './verified-task';

type Request = RunRef & { comments: Comment[]; overrides?: Partial<RunSettings> };

/** With several pull requests, a comment on a line of the whole run's diff is for the one that changed that file. */
async function withTheirTasks(context: RunContext, comments: Comment[]): Promise<Comment[]> {
  if (pullsWithWork(context.state).length < 2 || comments.every(({ item, place }) => item || !place)) return comments;
  const makers: { task: Task; patch: string; paths: (string | undefined)[] }[] = [];
  for (const task of subjectsOf(context.state)) {
    const { patch, files = [] } = await taskChanges({ ...context, task });
    makers.push({ task, patch, paths: files.flatMap(({ path, movedFrom }) => [path, movedFrom]) });
  }
  return comments.map((comment) => {
    const { item, place } = comment;
    if (item || !place) return comment;
    const fitting = makers.filter(({ paths }) => paths.includes(place.path));
    const line = `\n${place.side === 'before' ? '-' : '+'}${place.code}`;
    return { ...comment, item: (fitting.find(({ patch }) => patch.includes(line)) ?? fitting[0])?.task.key };
  });
}

/** The run goes on with the person's comments. If it cannot, a new one gets them, with what its tasks were. */
export async function requestChanges(
  engine: Engine,
  { project, run, comments, overrides }: Request,
): Promise<BegunRun> {
  const state = engine.runs(project).load(run);
  const refusal = isActive(state.status) ? reviewRefusal(state) : commentsRefusal(state, comments);
  if (refusal) throw new Problem(refusal, 'conflict');
  const { flow } = state.spec;
  const isFlowGone = flow.folder !== undefined && !existsSync(join(project, flow.folder));
  if (!whyNewRun(state) && !isFlowGone) {
    const placed = await withTheirTasks(await contextOf(engine, project, run), comments);
    return engine.resume(project, run, { overrides, command: { type: 'changes-requested', comments: placed } });
  }

  const named = state.tasks.filter(({ key }) => comments.some(({ item }) => item === key));
  const isTakenBack = state.undoneBy !== undefined || (state.isCleared === true && state.changes.length === 0);
  const { title, text } = requestOf(comments, named.length > 0 ? named : subjectsOf(state), isTakenBack);
  const trackers = flow.loops.flatMap(({ classic, tracker }) => (classic && tracker ? JSON.stringify(tracker) : []));
  // Work that was left in the folder is in no commit, so only there can it be built on.
  const deliver = usesWorkspace(flow, 'folder') ? 'in-place' : state.deliver;
  return startLoop(engine, {
    project,
    task: paragraphs([title, text, trackers.length && `What was done is recorded in ${trackers.join(', ')}.`]),
    overrides: { ...state.spec.overrides, deliver, ...overrides },
  });
}
