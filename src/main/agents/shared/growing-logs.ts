import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { linesAfter, sizeOf } from '../../system/files';

/** Reads what an agent adds to its own logs. Some tell only there what each request has used. */
export class GrowingLogs {
  private readonly offsets = new Map<string, number>();

  /** What `earlier` hold by now is passed over. */
  constructor(earlier: string[] = []) {
    for (const path of earlier) this.offsets.set(path, sizeOf(path));
  }

  /** The whole lines that are new in these files. */
  linesIn(paths: Iterable<string>): string[] {
    return [...paths].flatMap((path) => {
      const offset = this.offsets.get(path) ?? 0;
      if (sizeOf(path) <= offset) return [];
      const { lines, end } = linesAfter(path, offset);
      this.offsets.set(path, end);
      return lines;
    });
  }
}

/** The JSON Lines files in a folder, which may not be there yet. */
export function logsIn(folder: string, recursive = false): string[] {
  const names = existsSync(folder) ? readdirSync(folder, { recursive, encoding: 'utf8' }) : [];
  return names.filter((name) => name.endsWith('.jsonl')).map((name) => join(folder, name));
}
