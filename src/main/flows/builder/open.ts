import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { DraftBase, OpenedDraft } from '../../../core/api/builder';
import { type Draft, type DraftLoop, newDraft } from '../../../core/builder/draft';
import { firstFolder, ownFolders, promptFileOf } from '../../../core/builder/folders';
import { loopsOf } from '../../../core/builder/values';
import { parseYaml } from '../../../core/formats/yaml';
import { LIMITS } from '../../../core/limits';
import { orProblem } from '../../../core/problem';
import { isActive } from '../../../core/run/state';
import type { RunStore } from '../../runs/store';
import { inside, readText } from '../../system/files';
import { entriesIn } from '../../system/folders';
import { CONFIG_FILE, locateFlow, readConfig } from '../load';
import { unfinishedFlowRun } from '../runs';
import { freeTemplateName, locateTemplate, requireCustom } from '../templates';

export interface StoredDraft extends OpenedDraft {
  base: DraftBase;
}

export function openDraft(runs: RunStore, project: string, kind: Draft['kind'], name?: string): OpenedDraft {
  if (name !== undefined) return readDraft(runs, project, kind, name);
  return { draft: newDraft(freeTemplateName(project, 'my-flow')) };
}

export function readDraft(runs: RunStore, project: string, kind: Draft['kind'], name: string): StoredDraft {
  const folder = folderOf(project, kind, name);
  const yaml = readConfig(folder, `${name}/${CONFIG_FILE}`);
  const loops = Object.fromEntries(readLoops(loopsFolder(kind, folder), parseYaml(yaml).data));
  const version = createHash('sha256')
    .update(JSON.stringify([yaml, loops]))
    .digest('hex')
    .slice(0, 16);
  const unfinished = kind === 'flow' ? unfinishedFlowRun(runs, name) : undefined;
  const run = unfinished && (isActive(unfinished.status) ? 'going' : 'unfinished');
  const forAllProjects = kind === 'template' && locateTemplate(project, name).forAllProjects;
  return {
    draft: { kind, name, yaml, loops, ...(forAllProjects && { forAllProjects }) },
    base: { name, version },
    run,
  };
}

export function folderOf(project: string, kind: Draft['kind'], name: string): string {
  if (kind === 'flow') return locateFlow(project, name);
  const place = locateTemplate(project, name);
  requireCustom(place);
  return place.folder;
}

/** Where the paths of `ralphflow.yaml` start. */
export function loopsFolder(kind: Draft['kind'], folder: string): string {
  return kind === 'flow' ? folder : inside(folder, 'loops');
}

function readLoops(root: string, data: unknown): [key: string, loop: DraftLoop][] {
  const read = (promptFile: string, origin?: string): DraftLoop => {
    const { path } = orProblem(() => ({ path: promptFile && existsSync(root) ? inside(root, promptFile) : undefined }));
    const prompt = path && existsSync(path) ? readText(path, LIMITS.promptBytes, promptFile) : '';
    return { prompt, promptFile, origin };
  };
  const folders = ownFolders(data);
  const loops = loopsOf(data);
  if (loops.length) return loops.map(([key, loop]) => [key, read(promptFileOf(loop) ?? '', folders.get(key))]);

  // The text is broken. Once it is mended, its loops find these by their paths.
  const paths = entriesIn(root).map(({ path }) => `${path}/prompt.md`);
  return paths.filter((path) => existsSync(join(root, path))).map((path) => [path, read(path, firstFolder(path))]);
}
