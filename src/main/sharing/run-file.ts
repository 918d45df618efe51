// The layout of a `.ralphrun`, which is a ZIP file.
import { LIMITS } from '../../core/limits';

export const MANIFEST = { name: 'manifest.json', format: 'ralph-studio-run', version: 1 } as const;
export const JOURNAL_ENTRY = 'journal.jsonl';

const MB = 2 ** 20;

export const RUN_FILE_LIMITS = {
  bytes: 4096 * MB,
  entries: 200_000,
  /** Exports are packed at zlib's first level, which never shrinks anything this many times. */
  expansion: 400,
  /** Up to here, any expansion is harmless. */
  harmlessBytes: 64 * MB,
} as const;

/** Every name that is unpacked, with the most that it may hold. */
const ENTRIES: [RegExp, number][] = [
  [/^manifest\.json$/, LIMITS.configBytes],
  [/^journal\.jsonl$/, 256 * MB],
  [/^diffs\/\d{1,7}\.json$/, 64 * MB],
  [/^sessions\/[1-9]\d{0,6}\/diff\.json$/, 64 * MB],
  [/^sessions\/[1-9]\d{0,6}\/prompt\.md$/, 2 * LIMITS.promptBytes],
  [/^sessions\/[1-9]\d{0,6}\/terminal\.cast$/, RUN_FILE_LIMITS.bytes],
];

export function limitOf(entry: string): number | undefined {
  return ENTRIES.find(([pattern]) => pattern.test(entry))?.[1];
}

export function tryDiffEntry(session: number): string {
  return `sessions/${session}/diff.json`;
}

/** `position` is the task's, among the run's tasks. */
export function diffEntry(position: number): string {
  return `diffs/${position}.json`;
}
