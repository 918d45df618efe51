// Keeps known secrets out of what a step leaves behind, other than its output.
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Masker } from '../../core/formats/masker';
import { jsonIn } from '../../core/formats/text';
import type { Outcome } from '../../core/run/events';
import { knownSecrets } from '../system/known-secrets';
import { PRIVATE_FILE, restrict } from '../system/private-files';
import type { StepContext } from './context';

/** The fields of an outcome that quote a process. Its paths and ids are acted on, so they have to stay as they are. */
const QUOTED = new Set([
  'output',
  'message',
  'result',
  'permissions',
  'subject',
  'patch',
  'reason',
  'doubts',
  'failedLines',
]);
/** Far more than a prompt, a result or a document may hold. */
const FILE_BYTES = 16 * 2 ** 20;

/** A permission is journalled masked, but has to be granted as it was asked for. After a restart the agent asks once more. */
const askedFor = new Map<string, string>();

export function maskerOf({ state, env, envFiles }: Pick<StepContext, 'state' | 'env' | 'envFiles'>): Masker {
  return new Masker(knownSecrets(env, state.spec.project, [...envFiles, ...(state.settings.copyFiles ?? [])]));
}

export function maskOutcome(context: StepContext, outcome: Outcome): Outcome {
  const masker = maskerOf(context);
  if (outcome.type === 'turn-ended' && outcome.failure?.kind === 'denied')
    for (const permission of outcome.failure.permissions) askedFor.set(masker.text(permission), permission);
  return JSON.parse(
    JSON.stringify(outcome, (key, value) => (value && QUOTED.has(key) ? JSON.parse(masker.json(value)) : value)),
  );
}

export function asAskedFor(permission: string): string {
  return askedFor.get(permission) ?? permission;
}

/** Masks, and makes private, the files that a process was given or has left in its job's folder, but for `spared`. */
export function maskFiles(masker: Masker, folder: string, spared: string[]): void {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    try {
      if (entry.isDirectory()) maskFiles(masker, path, spared);
      else if (entry.isFile() && !spared.includes(path)) maskFile(masker, path);
    } catch {
      // What an agent has made unreadable must not keep the other files from being masked.
    }
  }
}

function maskFile(masker: Masker, path: string): void {
  restrict(path, PRIVATE_FILE);
  if (statSync(path).size > FILE_BYTES) return;
  const written = readFileSync(path, 'utf8');
  // JSON has many ways to escape a character, and the masker knows one.
  const json = path.endsWith('.json') ? jsonIn(written.trim()) : undefined;
  const text = json === undefined ? written : JSON.stringify(json);
  const masked = masker.text(text);
  if (masked !== text) writeFileSync(path, masked);
}
