// Opens or shows a file that the window names. Any of them may have been written by an agent.
import { setTimeout as sleep } from 'node:timers/promises';
import { shell } from 'electron';
import type { FilePlace, Mentions, NamedFile, ShownFile } from '../../core/api/named-files';
import { rehearsalIn } from '../flows/rehearsal';
import type { Engine } from '../runs/engine';
import { existingFiles, locateFile } from '../runs/named-files';
import { isInert, textOf } from './inert-files';

/** On Linux the answer may come only when the program that took the file is closed. */
const OPENING_MS = 2000;

function engineOf(engine: Engine, { project }: FilePlace): Engine {
  return rehearsalIn(project)?.engine ?? engine;
}

export async function openFile(engine: Engine, file: NamedFile): Promise<ShownFile> {
  const { path, isCopy } = await locateFile(engineOf(engine, file), file);
  if (isInert(path)) {
    const failure = await Promise.race([shell.openPath(path), sleep(OPENING_MS, '')]);
    if (!failure) return { how: 'opened', isCopy };
  }
  const text = textOf(path);
  if (text !== undefined) return { how: 'text', text, isCopy };
  shell.showItemInFolder(path);
  return { how: 'revealed', isCopy };
}

export async function showFile(engine: Engine, file: NamedFile): Promise<ShownFile> {
  const { path, isCopy } = await locateFile(engineOf(engine, file), file);
  shell.showItemInFolder(path);
  return { how: 'revealed', isCopy };
}

export function findFiles(engine: Engine, mentions: Mentions): Promise<string[]> {
  return existingFiles(engineOf(engine, mentions), mentions);
}
