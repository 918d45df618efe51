// The sign-in of GitHub's own command line.
import { tmpdir } from 'node:os';
import which from 'which';
import { hostOf } from '../../core/forge/sites';
import { ForgeTrouble } from '../../core/forge/trouble';
import type { Site } from '../../core/forge/types';
import type { Environment } from '../system/environment';
import { outputOf } from '../system/program';

/** The system may ask the person before it opens its keychain. */
const PATIENCE_MS = 60_000;

/** It is not started. */
export async function hasGh(env: Environment): Promise<boolean> {
  return Boolean(await which('gh', { path: env.PATH, nothrow: true }));
}

export async function tokenOfGh(site: Site, env: Environment): Promise<string> {
  const command = { program: 'gh', args: ['auth', 'token', '--hostname', hostOf(site)], env };
  const token = (await outputOf(command, { cwd: tmpdir(), timeout: PATIENCE_MS }).catch(() => '')).trim();
  if (!token) throw new ForgeTrouble('token', `GitHub CLI is not signed in to ${hostOf(site)}. Paste a token instead.`);
  return token;
}
