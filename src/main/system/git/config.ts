import { resolve } from 'node:path';
import { type Checkout, git, splitZ } from './git';

export interface GitConfig {
  /** Every file that has a say in this checkout, in git's order. */
  files: string[];
  hooksPath?: string;
  signsCommits: boolean;
}

export async function readConfig(checkout: Checkout): Promise<GitConfig> {
  const fields = splitZ((await git(checkout, ['config', '--list', '--show-origin', '-z'], { runsHooks: true })).stdout);
  const files = new Set<string>();
  const values = new Map<string, string>();
  for (let at = 0; at < fields.length; at += 2) {
    const [origin = '', [key = '', value = 'true'] = []] = [fields[at], fields[at + 1]?.split('\n')];
    if (origin.startsWith('file:')) files.add(resolve(checkout.cwd, origin.slice('file:'.length)));
    values.set(key, value);
  }
  return {
    files: [...files],
    hooksPath: values.get('core.hookspath'),
    signsCommits: /^(true|yes|on|1)$/i.test(values.get('commit.gpgsign') ?? ''),
  };
}

/** A value as a configuration file holds it. */
export function quotedValue(value: string): string {
  return `"${value.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
}
