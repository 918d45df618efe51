// How an agent's hooks reach the engine: each leaves a file in a folder. It needs no port and no program but a shell.

import { lstatSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { jsonIn } from '../../../core/formats/text';
import { readPlain } from '../../system/plain-files';

export const EVENTS_VARIABLE = 'RALPH_EVENTS';
const EVENT_BYTES = 64 * 2 ** 20;

export function eventsFolder(sessionFolder: string): string {
  return join(sessionFolder, 'events');
}

/** Hands over the JSON on its standard input. Hooks run side by side, so a file gets its name only when it is whole. */
export const HOOK_COMMAND = `f=$(mktemp "$${EVENTS_VARIABLE}/XXXXXXXX") && cat >"$f" && mv "$f" "$f.json"`;

/** The same from our own code inside an agent. Events can share a modification time, so their names are in order too. */
export function handOver(folder: string, event: unknown): void {
  const path = join(folder, String(process.hrtime.bigint()).padStart(20, '0'));
  writeFileSync(path, JSON.stringify(event));
  renameSync(path, `${path}.json`);
}

/** The events since the last call, oldest first. They are not kept: they hold what the person typed. */
export function takeEvents(folder: string): unknown[] {
  if (!lstatSync(folder).isDirectory()) return [];
  return readdirSync(folder)
    .filter((name) => name.endsWith('.json'))
    .map((name) => ({ path: join(folder, name), at: lstatSync(join(folder, name)).mtimeMs }))
    .sort((a, b) => a.at - b.at || a.path.localeCompare(b.path))
    .flatMap(({ path }) => {
      const text = readPlain(path, EVENT_BYTES)?.toString() ?? '';
      rmSync(path, { recursive: true, force: true });
      // It may have been cut short as the agent was ended, or be no plain file.
      const event = jsonIn(text);
      return event === undefined ? [] : [event];
    });
}
