// The system's dialogs for choosing a file or a folder. Each gives undefined if it is cancelled.

import { existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, extname, join } from 'node:path';
import { type BrowserWindow, dialog, type OpenDialogOptions } from 'electron';
import type { PickedFile } from '../../core/api/desktop';
import { REPLAY_EXTENSIONS } from '../../core/formats/shared-files';
import { LIMITS } from '../../core/limits';
import { Problem } from '../../core/problem';

async function pick(window: BrowserWindow, options: OpenDialogOptions): Promise<string | undefined> {
  return (await dialog.showOpenDialog(window, options)).filePaths[0];
}

export function pickFolder(window: BrowserWindow): Promise<string | undefined> {
  return pick(window, { title: 'Choose a folder', properties: ['openDirectory', 'createDirectory'] });
}

export function pickReplay(window: BrowserWindow): Promise<string | undefined> {
  const filters = [
    { name: 'Runs and terminal recordings', extensions: REPLAY_EXTENSIONS },
    { name: 'All files', extensions: ['*'] },
  ];
  return pick(window, { title: 'Open a replay', filters, properties: ['openFile'] });
}

export function pickProgram(window: BrowserWindow, title: string): Promise<string | undefined> {
  // Programs are often in hidden folders, which on Linux only the person can make the dialog show.
  const isLinux = process.platform === 'linux';
  return pick(window, {
    title: `Where is ${title}?${isLinux ? ' (Ctrl+H shows hidden folders)' : ''}`,
    defaultPath: isLinux ? [join(homedir(), '.local', 'bin'), homedir()].find(existsSync) : undefined,
    properties: ['openFile', 'showHiddenFiles', 'noResolveAliases', 'treatPackageAsDirectory'],
  });
}

export async function pickFile(window: BrowserWindow, defaultPath: string): Promise<PickedFile | undefined> {
  const path = await pick(window, { title: 'Choose a file', defaultPath, properties: ['openFile'] });
  if (path === undefined) return undefined;
  const name = basename(path);
  const { size } = await stat(path);
  if (size > LIMITS.taskFileBytes) throw new Problem(`${name} is larger than the limit of 5 MB.`);
  return { path, name, content: await readFile(path, 'utf8') };
}

export async function pickDestination(window: BrowserWindow, name: string): Promise<string | undefined> {
  const { filePath } = await dialog.showSaveDialog(window, {
    title: 'Export',
    defaultPath: basename(name),
    filters: [{ name: `${extname(name)} files`, extensions: [extname(name).slice(1)] }],
    properties: ['createDirectory', 'showOverwriteConfirmation'],
  });
  return filePath || undefined;
}
