// Where a file that the window names is: in the project or, until its work is delivered, among what the run keeps.

import { randomUUID } from 'node:crypto';
import { chmodSync, existsSync, mkdirSync, statSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import type { FilePlace, Mentions, NamedFile } from '../../core/api/named-files';
import { Problem } from '../../core/problem';
import { pullsWithWork } from '../../core/run/pulls/pull';
import { findTask, type RunState } from '../../core/run/state';
import type { Task } from '../../core/run/task';
import { locateProject } from '../projects/project';
import { attempt } from '../system/attempt';
import { inside, relativeWithin } from '../system/files';
import { saveBlob } from '../system/git/commits';
import type { Checkout } from '../system/git/git';
import { entriesAt } from '../system/git/trees';
import { isSame } from '../workspace/left-out';
import { filesSoFar } from '../workspace/open-try';
import { leftOutFolder, storeCheckout } from '../workspace/places';
import { allTogether } from '../workspace/pull-branch';
import { contextOf } from './afterwards';
import type { Engine } from './engine';
import { refuseReplays } from './replays';

const PLAIN_FILE = /^100\d{3} (\w+)$/;
const READ_ONLY = 0o400;

interface Source {
  project: string;
  /** The repository, and where the given paths start. */
  root: string;
  start: string;
  /** Holds the task's files that no commit takes. */
  leftOut?: string;
  /** Work that the project does not have. */
  work?: { store: Checkout; snapshot: string; copies: string };
}

/** The file's real path. One of undelivered work is copied out first, because an agent's folder changes hands. */
export async function locateFile(engine: Engine, file: NamedFile): Promise<{ path: string; isCopy: boolean }> {
  const source = await sourceOf(engine, file);
  const name = nameIn(source, file.path);
  const kept = keptCopy(source, name);
  if (kept) return { path: kept, isCopy: true };
  if (!source.work) {
    const path = inside(source.project, resolve(source.root, name));
    if (!existsSync(path))
      throw new Problem(`${file.path} is not in your project. It may have been moved or deleted.`, 'not-found');
    return { path, isCopy: false };
  }

  const { store, snapshot, copies } = source.work;
  const entry = (await entriesAt(store, snapshot, [name])).get(name);
  if (!entry) throw new Problem(`${file.path} is not in this run's copy of the project.`, 'not-found');
  const blob = PLAIN_FILE.exec(entry)?.[1];
  if (!blob) throw new Problem(`${file.path} is a link to something else, so it is not opened.`);
  const path = join(copies, blob, basename(name));
  if (!existsSync(path)) {
    const partial = join(copies, randomUUID());
    mkdirSync(join(copies, blob), { recursive: true });
    await saveBlob(store, blob, partial);
    chmodSync(partial, READ_ONLY);
    await rename(partial, path);
  }
  const own = attempt(() => inside(source.project, resolve(source.root, name)));
  return own && isSame(own, path) ? { path: own, isCopy: false } : { path, isCopy: true };
}

export async function existingFiles(engine: Engine, mentions: Mentions): Promise<string[]> {
  const source = await sourceOf(engine, mentions);
  const { project, root, work } = source;
  const names = mentions.paths.map((path) => attempt(() => nameIn(source, path)) ?? '');
  const entries = work && (await entriesAt(work.store, work.snapshot, names.filter(Boolean)));
  const isThere = (name: string): boolean =>
    keptCopy(source, name) !== undefined ||
    (entries ? PLAIN_FILE.test(entries.get(name) ?? '') : statSync(inside(project, resolve(root, name))).isFile());
  return mentions.paths.filter((_, at) => names[at] && attempt(() => isThere(names[at] ?? '')));
}

/** From the root, with no dots in it. */
function nameIn({ project, root, start }: Source, path: string): string {
  const whole = resolve(start, path);
  const name = relativeWithin(project, whole) && relativeWithin(root, whole);
  if (!name) throw new Problem(`${path} lies outside the project.`);
  return name;
}

function keptCopy({ leftOut }: Source, name: string): string | undefined {
  return leftOut && existsSync(join(leftOut, name)) ? inside(leftOut, name) : undefined;
}

async function sourceOf(engine: Engine, { run, item, isYours, isFromProject, ...place }: FilePlace): Promise<Source> {
  const project = locateProject(place.project);
  refuseReplays(engine.home, project);
  if (run === undefined) return { project, root: project, start: project };
  const context = await contextOf(engine, project, run);
  const { state, runFolder } = context;
  const depth = state.spec.repository?.prefix.split('/').filter(Boolean) ?? [];
  const root = resolve(project, ...depth.map(() => '..'));
  const task = item === undefined ? newestApart(state) : findTask(state, item);
  const folders = { project, root, start: isFromProject ? project : root };
  if (!task || isYours) return folders;
  const [first, ...others] = item === undefined ? pullsWithWork(state).map(({ tip }) => tip) : [];
  return {
    ...folders,
    leftOut: task.leftOut.length > 0 ? leftOutFolder({ runFolder, task }) : undefined,
    work: task.work && {
      store: storeCheckout(context),
      snapshot: first ? await allTogether(context, first, others) : await filesSoFar({ ...context, task }),
      copies: join(runFolder, 'opened'),
    },
  };
}

function newestApart({ tasks }: RunState): Task | undefined {
  return tasks.filter((task) => task.queued).sort((a, b) => (b.queued ?? 0) - (a.queued ?? 0))[0];
}
