import type { Outline } from '../../core/api/replay';
import { jobFolder } from '../engine/context';
import { frameAt } from '../engine/replay/frames';
import { outlineOf } from '../engine/replay/indexes';
import { searchRun } from '../engine/replay/search';
import { tryDiff } from '../engine/replay/try-diff';
import { contextOf } from '../runs/afterwards';
import { isReplays } from '../runs/replays';
import { readDiff } from '../sharing/diffs';
import { tryDiffEntry } from '../sharing/run-file';
import type { Handlers } from './base';

export const replay: Handlers<'replay'> = {
  frame: (engine, { project, run, session, ms, bookmark, lines }) =>
    frameAt(jobFolder(engine.runs(project).locate(run), session), ms, bookmark, lines),
  outlines: async (engine, { project, run, sessions }) => {
    const runFolder = engine.runs(project).locate(run);
    const outlines: Outline[] = [];
    for (const session of sessions) outlines.push(await outlineOf(jobFolder(runFolder, session)));
    return outlines;
  },
  diff: async (engine, { project, run, session }) =>
    isReplays(engine.home, project)
      ? readDiff(engine.runs(project).locate(run), tryDiffEntry(session))
      : tryDiff(await contextOf(engine, project, run), session),
  search: (engine, { project, run, query }, { signal }) => {
    const runs = engine.runs(project);
    return searchRun(runs.locate(run), runs.load(run), query, signal);
  },
};
