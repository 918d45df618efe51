// What goes to another computer besides commits. Nothing goes that is not named here.
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { type Kit, MOST_SENT_BYTES } from '../../core/api/remote';
import type { Flow } from '../../core/flow/flow';
import { markedFileOf } from '../../core/flow/source';
import { screenshotsIn } from '../../core/formats/screenshots';
import { Problem } from '../../core/problem';
import { isPlainPath } from '../../core/remote/intake';
import type { Repository, TaskSpec } from '../../core/run/spec';
import { screenshotsFolder } from '../engine/prompts/screenshots';
import { isTaskFolder } from '../engine/task-folder';
import { projectHome, readSettings } from '../projects/project';
import type { Engine } from '../runs/engine';
import { attempt } from '../system/attempt';
import { inside, sizeOf } from '../system/files';
import { filesBelow } from '../system/folders';
import { authorOf } from '../system/git/config';
import { projectRemote } from '../system/git/remotes';
import { tokenOf } from '../system/lock';
import { readPlain } from '../system/plain-files';
import { checkoutOfRepository } from '../workspace/places';

const CONFIGURATION = ['.ralph/config.yaml', '.agent/ralph-workflow.toml'];
/** Of a folder: text, and nothing that is hidden. */
const WRITINGS = /^(?!\.)(?!.*\/\.).*\.(md|ya?ml)$/i;

export interface Contents {
  /** From the project's folder. */
  paths: string[];
  /** These may name screenshots. */
  texts: string[];
}

export function filesOfTasks(project: string, taskFile: string, tasks: Pick<TaskSpec, 'file'>[]): string[] {
  const links = tasks.flatMap(({ file }) => (file ? [posix.join(posix.dirname(taskFile), file), file] : []));
  const own = isTaskFolder(join(project, taskFile)) ? writingsIn(project, taskFile) : [taskFile];
  return [...own, ...links.map((link) => posix.normalize(link))];
}

/** The files that a flow's run adds to. */
export function grownFilesOf({ folder, loops }: Flow): string[] {
  return loops.flatMap((loop) => [
    ...(folder ? [markedFileOf(loop) ?? []].flat() : []),
    ...loop.stages.flatMap(({ produces }) => produces?.file ?? []),
  ]);
}

export function filesOfFlow(project: string, flow: Flow, tasks: Pick<TaskSpec, 'file'>[]): string[] {
  const listed = flow.loops.flatMap((loop) => markedFileOf(loop) ?? []);
  return [
    ...(flow.folder ? [...writingsIn(project, flow.folder), ...flow.loops.map(({ promptFile }) => promptFile)] : []),
    ...listed.flatMap((file) => filesOfTasks(project, file, tasks)),
    ...tasks.flatMap(({ file }) => file ?? []),
    ...grownFilesOf(flow),
  ];
}

function writingsIn(project: string, folder: string): string[] {
  return filesBelow(inside(project, folder)).flatMap((path) => (WRITINGS.test(path) ? posix.join(folder, path) : []));
}

/** Those that exist, and that no link leads out of the project. */
export function readFiles(project: string, paths: string[]): Kit['files'] {
  let total = 0;
  return [...new Set(paths)].filter(isPlainPath).flatMap((path) => {
    const real = attempt(() => inside(project, path));
    if (!real || !existsSync(real)) return [];
    total += sizeOf(real);
    if (total > MOST_SENT_BYTES)
      throw new Problem(`The files that the run needs are larger than the limit of ${MOST_SENT_BYTES / 2 ** 20} MB.`);
    const bytes = readPlain(real, MOST_SENT_BYTES)?.toString('base64');
    return bytes === undefined ? [] : { path, bytes };
  });
}

export function digestsOf(files: Kit['files']): Record<string, string> {
  return Object.fromEntries(files.map(({ path, bytes }) => [path, tokenOf(bytes)]));
}

export async function kitOf(
  engine: Engine,
  { project, repository, commit }: { project: string; repository: Repository; commit: string },
  { paths, texts }: Contents,
): Promise<Kit> {
  const checkout = checkoutOfRepository(repository, await engine.env);
  const [author, remote] = await Promise.all([authorOf(checkout), projectRemote(checkout, repository.branch)]);
  const files = readFiles(project, [...CONFIGURATION, ...paths]);
  const written = files.map(({ bytes }) => Buffer.from(bytes, 'base64').toString());
  const names = [...texts, ...written].flatMap(screenshotsIn);
  const screenshots = names.length ? readFiles(projectHome(engine.home, project), names.map(screenshotPath)) : [];
  return {
    branch: repository.branch,
    commit,
    author,
    origin:
      remote?.fetchUrl.replace(/^(https?:\/\/)[^/]*@/i, '$1').replace(/^(\w+:\/\/[^/:@]*):[^/]*@/, '$1@') || undefined,
    settings: readSettings(engine.home, project),
    files,
    screenshots: screenshots.map(({ bytes }) => bytes),
  };
}

function screenshotPath(name: string): string {
  return `${screenshotsFolder('')}/${name}`;
}
