import type { ChildProcess } from 'node:child_process';
import { endChild } from '../program';

const TIME_LIMIT_MS = 15 * 60_000;
const OUTPUT_LIMIT = 64 * 2 ** 20;

export interface Output {
  /** Null if it was ended before it finished. */
  code: number | null;
  stdout: string;
  stderr: string;
}

/**
 * What a detached child prints until it closes or, with a `marker`, until both streams have shown that. The marker is
 * left in. At a limit the child is ended with its whole group, so that a filter goes too.
 */
export function collect(child: ChildProcess, marker?: string): Promise<Output> {
  const end = (): void => {
    endChild(child);
    child.stdout?.destroy();
    child.stderr?.destroy();
  };
  const timer = setTimeout(end, TIME_LIMIT_MS);

  return new Promise<Output>((resolve, reject) => {
    const output = { stdout: '', stderr: '' };
    const marked = new Set<string>();
    const finish = (code: number | null): void => {
      child.off('close', finish).off('error', reject);
      for (const stream of [child.stdout, child.stderr]) stream?.removeAllListeners('data');
      resolve({ code, ...output });
    };
    for (const name of ['stdout', 'stderr'] as const) {
      let tail = '';
      child[name]?.setEncoding('utf8').on('data', (text: string) => {
        output[name] += text;
        if (output[name].length > OUTPUT_LIMIT) return end();
        if (!marker) return;
        tail = tail.slice(-marker.length) + text;
        if (tail.includes(marker) && marked.add(name).size === 2) finish(0);
      });
    }
    child.on('close', finish).on('error', reject);
  }).finally(() => clearTimeout(timer));
}
