import type { Outline } from '../../core/api/replay';
import { sessionFolder } from '../engine/context';
import { frameAt } from '../engine/replay/frames';
import { outlineOf } from '../engine/replay/indexes';
import { searchRun } from '../engine/replay/search';
import { turnDiff } from '../engine/replay/turn-diff';
import { locateProject } from '../projects/project';
import { contextOf } from '../runs/afterwards';
import { isReplays } from '../runs/replays';
import { readDiff } from '../sharing/diffs';
import { turnDiffEntry } from '../sharing/run-file';
import { api, inProject } from './base';

export const replay = {
  frame: api.replay.frame.handler(
    inProject((studio, { project, run, session, ms, bookmark, lines }) =>
      frameAt(sessionFolder(studio.runs(project).locate(run), session), ms, bookmark, lines),
    ),
  ),
  outlines: api.replay.outlines.handler(
    inProject(async (studio, { project, run, sessions }) => {
      const runFolder = studio.runs(project).locate(run);
      const outlines: Outline[] = [];
      for (const session of sessions) outlines.push(await outlineOf(sessionFolder(runFolder, session)));
      return outlines;
    }),
  ),
  diff: api.replay.diff.handler(
    inProject(async (studio, { project, run, session }) =>
      isReplays(studio.home, project)
        ? readDiff(studio.runs(project).locate(run), turnDiffEntry(session))
        : turnDiff(await contextOf(studio, project, run), session),
    ),
  ),
  search: api.replay.search.handler(({ context, input: { project, run, query }, signal }) => {
    const runs = context.studio.runs(locateProject(project));
    return searchRun(runs.locate(run), runs.load(run), query, signal);
  }),
};
