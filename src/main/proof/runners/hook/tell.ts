// Runs inside a check's processes, from the watch's folder.
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import type { TestResult } from '../../../../core/proof/report';
import { FINDINGS_FILE, type Finding } from './protocol';

/** Before paths and colours are taken out. */
const MAX_RAW_MESSAGE = 16_000;

// Taken now, because tests replace them.
const { openSync, writeSync, closeSync } = fs;
const { stringify } = JSON;

export const folder: string = dirname(__dirname);
const path = join(folder, FINDINGS_FILE);
let unwritten = '';

/** Never throws. What cannot be written, as under a mocked file system, goes out with the next call. */
export function tell(...findings: Finding[]): void {
  // The break comes first, so that a line torn by a kill spoils no other.
  for (const finding of findings) unwritten += `\n${stringify(finding)}`;
  if (!unwritten) return;
  quietly(() => {
    const file = openSync(path, 'a');
    try {
      writeSync(file, unwritten);
      unwritten = '';
    } finally {
      closeSync(file);
    }
  });
}

export function tellTests(tests: TestResult[]): void {
  tell(...tests.map((test) => ({ test: { ...test, message: test.message?.slice(0, MAX_RAW_MESSAGE) } })));
}

export function wholeFailure(file: string | undefined, message: string): TestResult {
  return { name: file ?? 'Outside any test', file, status: 'failed', message, isWhole: true };
}

/** A fault of ours, or a runner that has changed, costs results and never the check. */
export function quietly<T>(act: () => T): T | undefined {
  try {
    return act();
  } catch {
    return undefined;
  }
}
