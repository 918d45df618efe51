// The files that a draft stands for.

import { randomBytes } from 'node:crypto';
import { chmodSync, existsSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Draft } from '../../../core/builder/draft';
import { firstFolder, ownFolders, pathsOf, promptFileOf } from '../../../core/builder/folders';
import { loopsOf, stageName, stagesOf, textOf } from '../../../core/builder/values';
import { plainText, withLineEndsOf } from '../../../core/formats/line-ends';
import { parseYaml } from '../../../core/formats/yaml';
import { LIMITS } from '../../../core/limits';
import { Problem } from '../../../core/problem';
import { causeOf, inside, readText } from '../../system/files';
import { copyFolder, entriesIn, isTaken } from '../../system/folders';
import { requireFit, save } from '../../system/stored';
import { CONFIG_FILE } from '../load';
import { newDataFile, newTracker } from '../template-draft';
import { loopsFolder } from './open';

export interface TextChange {
  path: string;
  text: string;
  /** What it replaces was never shown in the builder. */
  isUnseen: boolean;
}

/** In a copy of the folder at `source`, gives each loop's files the place that the draft names. Answers with the folders that are gone. */
export function arrangeFolders(draft: Draft, before: Draft, source: string, staged: string): string[] {
  const [from, root] = [loopsFolder(draft.kind, source), loopsFolder(draft.kind, staged)];
  const owned = [...ownFolders(parseYaml(before.yaml).data).values()];
  const { data } = parseYaml(draft.yaml);
  const present = entriesIn(from).map(({ path }) => path);
  const folders = ownFolders(data);
  const moves = [...folders].flatMap(([key, to]) => {
    const origin = present.find((path) => path === draft.loops[key]?.origin);
    return origin ? { origin, to } : [];
  });
  const origins = loopsOf(data).map(([key]) => draft.loops[key]?.origin);
  const gone = owned.filter((folder) => present.includes(folder) && !origins.includes(folder));

  for (const folder of [...gone, ...moves.map(({ origin }) => origin)])
    rmSync(join(root, folder), { recursive: true, force: true });
  for (const { origin, to } of moves) {
    if (isTaken(root, to))
      throw new Problem(`A loop's folder would be called ${to}, but something else has that name.`, 'conflict');
    copyFolder(join(from, origin), join(root, to));
  }
  // A file that a loop still names stays, even in the folder of one that has left.
  for (const { path } of loopsOf(data).flatMap(([, loop]) => pathsOf(loop))) {
    const isOwn = [...folders.values()].includes(firstFolder(path) ?? '');
    if (!isOwn && present.length && existsSync(inside(from, path)) && !existsSync(inside(root, path)))
      copyFolder(inside(from, path), inside(root, path));
  }
  return gone;
}

/** The prompts and the config, where they differ from those in `folder`. Each keeps its file's line ends and BOM. */
export function textChanges(draft: Draft, before: Draft | undefined, folder: string): TextChange[] {
  const root = loopsFolder(draft.kind, folder);
  const opened = Object.values(before?.loops ?? {}).map(({ prompt }) => prompt);
  const changeOf = (base: string, name: string, edited: string, limit: number): TextChange[] => {
    const path = inside(base, name);
    const old = existsSync(path) ? readText(path, limit, name) : undefined;
    if (old !== undefined && plainText(old) === plainText(edited)) return [];
    const text = old === undefined ? edited : withLineEndsOf(old, edited);
    requireFit(name, text, limit);
    const isUnseen = old !== undefined && old !== before?.yaml && !opened.includes(old);
    // The loop was pointed at another file, and the person wrote nothing to replace that.
    return isUnseen && ['', ...opened].includes(edited) ? [] : [{ path, text, isUnseen }];
  };
  const prompts = loopsOf(parseYaml(draft.yaml).data).flatMap(([key, loop]) =>
    changeOf(root, promptFileOf(loop) ?? '', draft.loops[key]?.prompt ?? '', LIMITS.promptBytes),
  );
  return [...prompts, ...changeOf(folder, CONFIG_FILE, draft.yaml, LIMITS.configBytes)];
}

/** Trackers, task files and data files that the draft names, and that do not exist yet. */
export function addMissingFiles({ kind, yaml }: Draft, folder: string): void {
  for (const [key, loop] of loopsOf(parseYaml(yaml).data)) {
    for (const { field, path } of pathsOf(loop)) {
      const real = inside(loopsFolder(kind, folder), path);
      if (existsSync(real) || field === 'stages') continue;
      const stage = loop.items ? undefined : stageName(stagesOf(loop)[0]) || undefined;
      if (field === 'directories') mkdirSync(real, { recursive: true });
      else save(real, field === 'tracker' ? newTracker(textOf(loop.name) ?? key, stage) : newDataFile(path));
    }
  }
}

/** For a folder that is in use. No file is replaced until all of them have been written. */
export function saveTogether(changes: TextChange[]): void {
  const staged = changes.map((change) => ({
    ...change,
    temporary: `${change.path}.tmp-${randomBytes(4).toString('hex')}`,
  }));
  try {
    for (const { path, temporary, text } of staged) {
      writeFileSync(temporary, text, { flush: true });
      if (existsSync(path)) chmodSync(temporary, statSync(path).mode);
    }
    for (const { path, temporary } of staged) renameSync(temporary, path);
  } catch (error) {
    for (const { temporary } of staged) rmSync(temporary, { force: true });
    throw new Problem(`Cannot save the flow: ${causeOf(error)}.`);
  }
}
