import type { Outline } from '../../core/api/replay';
import { sessionFolder } from '../engine/context';
import { frameAt } from '../engine/replay/frames';
import { outlineOf } from '../engine/replay/indexes';
import { searchRun } from '../engine/replay/search';
import { tryDiff } from '../engine/replay/try-diff';
import { locateProject } from '../projects/project';
import { contextOf } from '../runs/afterwards';
import { isReplays } from '../runs/replays';
import { readDiff } from '../sharing/diffs';
import { tryDiffEntry } from '../sharing/run-file';
import { api, inProject } from './base';

export const replay = {
  frame: api.replay.frame.handler(
    inProject((engine, { project, run, session, ms, bookmark, lines }) =>
      frameAt(sessionFolder(engine.runs(project).locate(run), session), ms, bookmark, lines),
    ),
  ),
  outlines: api.replay.outlines.handler(
    inProject(async (engine, { project, run, sessions }) => {
      const runFolder = engine.runs(project).locate(run);
      const outlines: Outline[] = [];
      for (const session of sessions) outlines.push(await outlineOf(sessionFolder(runFolder, session)));
      return outlines;
    }),
  ),
  diff: api.replay.diff.handler(
    inProject(async (engine, { project, run, session }) =>
      isReplays(engine.home, project)
        ? readDiff(engine.runs(project).locate(run), tryDiffEntry(session))
        : tryDiff(await contextOf(engine, project, run), session),
    ),
  ),
  search: api.replay.search.handler(({ context, input: { project, run, query }, signal }) => {
    const runs = context.engine.runs(locateProject(project));
    return searchRun(runs.locate(run), runs.load(run), query, signal);
  }),
};
