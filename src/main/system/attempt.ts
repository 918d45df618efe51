import { readFileSync } from 'node:fs';

/** Undefined if it throws. */
export function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** Undefined for a file that is missing or cannot be read. */
export function textIfAny(path: string): string | undefined {
  return attempt(() => readFileSync(path, 'utf8'));
}
