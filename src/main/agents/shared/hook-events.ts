// How an agent's hooks reach the engine: each leaves a file in a folder. It needs no port and no program but a shell.
import { lstatSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { readPlain } from '../../system/plain-files';

export const EVENTS_VARIABLE = 'RALPH_EVENTS';
const EVENT_BYTES = 64 * 2 ** 20;

export function eventsFolder(sessionFolder: string): string {
  return join(sessionFolder, 'events');
}

/** Hands over the JSON on its standard input. Hooks run side by side, so a file gets its name only when it is whole. */
export const HOOK_COMMAND = `f=$(mktemp "$${EVENTS_VARIABLE}/XXXXXXXX") && cat >"$f" && mv "$f" "$f.json"`;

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
      try {
        return [JSON.parse(text)];
      } catch {
        // Cut short as the agent was ended, or no plain file.
        return [];
      }
    });
}
