// One side's own copy of the project.

import { constants, existsSync } from 'node:fs';
import { cp, lstat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { Problem } from '../../core/problem';
import { type RunState, taskOf } from '../../core/run/state';
import { taskKey } from '../../core/run/task';
import { listTasks } from '../../core/run/task-list';
import { amidChanges } from '../system/files';
import { existing } from '../system/git/commits';
import { showAlone } from '../workspace/clean-copy';
import { turnLinksInward } from '../workspace/copies';
import { isEnvironment } from '../workspace/file-kinds';
import { type RunContext, type Seat, storeCheckout, type TaskContext } from '../workspace/places';
import { removeWorktree } from '../workspace/pool';
import { allTogether } from '../workspace/pull-branch';
import type { SetupPlaces } from '../workspace/setup';
import { lookAround } from '../workspace/survey';
import type { Source } from './sources';

const MOST = { files: 100_000, bytes: 2 * 2 ** 30 };

export type CopyContext = TaskContext & { seat: Seat; places: SetupPlaces };

/** The workspace and the sandbox serve tasks, so a copy in `home` is given one that is in no journal. */
export function copyContext(context: RunContext, home: string): CopyContext {
  const { project, repository, flow } = context.state.spec;
  const { root: original, prefix } = repository ?? { root: project, prefix: '' };
  const root = join(home, 'files', basename(original) || 'project');
  const loop = flow.loops[0]?.key ?? '';
  const empty: RunState = { ...context.state, tasks: [], positions: new Map() };
  const listed = listTasks(empty, loop, [{ id: 'preview', title: 'Preview', text: '', needs: [] }], []);
  const task = { ...taskOf(listed, taskKey(loop, 'preview')), slot: 1 };
  return { ...context, task, seat: { home, root }, places: { root, prefix, original } };
}

export async function fillCopy(context: CopyContext, source: Source): Promise<void> {
  await removeWorktree(context.seat.home, context.env);
  if (source.kind !== 'commit') return amidChanges(() => copyFolder(context.places));
  if ((await existing(storeCheckout(context), [source.commit])).length === 0)
    throw new Problem('These files are no longer in the history of the project.');
  const survey = await lookAround(context);
  const commit = await allTogether(context, source.commit, source.others);
  await showAlone({ ...context, survey: async () => survey }, commit, survey.copies);
}

/** It needs no git, which is one reason to work in place. */
async function copyFolder({ original, root }: SetupPlaces): Promise<void> {
  const left = { ...MOST };
  const filter = async (path: string): Promise<boolean> => {
    const stats = await lstat(path);
    left.files -= 1;
    left.bytes -= stats.size;
    if (left.files < 0 || left.bytes < 0)
      throw new Problem('This folder is too large to copy: a preview takes up to 100,000 files and 2 GB.');
    if (['.git', 'node_modules'].includes(basename(path))) return false;
    if (!stats.isDirectory()) return stats.isFile() || stats.isSymbolicLink();
    return path === original || !(isEnvironment(path) || existsSync(join(path, 'CACHEDIR.TAG')));
  };
  await cp(original, root, { recursive: true, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE, filter });
  turnLinksInward(original, root, '.');
}
