import { mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, resolve } from 'node:path';
import type { Author } from '../../../core/api/welcome';
import type { Environment } from '../environment';
import { type Checkout, git, gitFields, gitValue } from './git';

export interface GitConfig {
  /** Every file that has a say in this checkout, in git's order. */
  files: string[];
  hooksPath?: string;
  signsCommits: boolean;
}

export async function readConfig(checkout: Checkout): Promise<GitConfig> {
  const fields = await gitFields(checkout, ['config', '--list', '--show-origin', '-z'], { runsHooks: true });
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

/** Git has been told a name and an email, and does not have to guess them. */
export async function knowsIdentity(checkout: Checkout): Promise<boolean> {
  const args = ['-c', 'user.useConfigOnly=true', 'var', 'GIT_COMMITTER_IDENT'];
  return (await git(checkout, args, { expect: [1, 128] })).code === 0;
}

/** Empty if it is not set. */
export function settingOf(checkout: Checkout, key: 'user.name' | 'user.email' | 'init.defaultBranch'): Promise<string> {
  return gitValue(checkout, ['config', '--get', key], { expect: [1] });
}

export async function authorOf(checkout: Checkout): Promise<Author> {
  return { name: await settingOf(checkout, 'user.name'), email: await settingOf(checkout, 'user.email') };
}

export async function saveAuthor(
  checkout: Checkout,
  { name, email }: Author,
  scope: 'global' | 'local',
): Promise<void> {
  await git(checkout, ['config', `--${scope}`, '--replace-all', 'user.name', name]);
  await git(checkout, ['config', `--${scope}`, '--replace-all', 'user.email', email]);
}

/** The file of ignore rules that are not committed. It may be missing, but its folder is there. */
export async function excludeFile(checkout: Checkout): Promise<string> {
  const file = resolve(checkout.cwd, await gitValue(checkout, ['rev-parse', '--git-path', 'info/exclude']));
  mkdirSync(dirname(file), { recursive: true });
  return file;
}

/** In the person's own settings. */
export async function addSafeDirectory(env: Environment, folder: string): Promise<void> {
  await git({ cwd: tmpdir(), env }, ['config', '--global', '--add', 'safe.directory', folder]);
}

/** A value as a configuration file holds it, or a path as `fast-import` reads it. */
export function quotedValue(value: string): string {
  return `"${value.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
}
