// What the real Gitea and the GitHub emulator have in common for a test.
import { execFileSync } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import type { World } from './world';

/** The first owns every repository, the second may write to it, and the third may only read it. */
export const USERS = ['owner', 'writer', 'stranger'] as const;
export type User = (typeof USERS)[number];

/** A raw request, which gives the answer's JSON and throws unless it succeeds. */
export function rawApi(base: string, tokens: Record<string, string>) {
  return async (method: string, path: string, body?: object, as: User = 'owner') => {
    const headers = { authorization: `token ${tokens[as]}`, 'content-type': 'application/json' };
    const response = await fetch(base + path, { method, headers, body: body && JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`);
    return text ? JSON.parse(text) : undefined;
  };
}

/** `bare` is the server's own copy, and `pushUrl` the writer's way to it. */
export function gitOn(world: World, bare: string, pushUrl: string) {
  const git = (cwd: string, ...args: string[]) =>
    execFileSync('git', args, { cwd, env: world.env, encoding: 'utf8', stdio: 'pipe' }).trimEnd();
  return {
    /** Reads the server's copy, as in `git('show', 'main:sum.js')`. */
    git: (...args: string[]) => git(bare, ...args),
    /** The writer pushes a commit from a clone of their own. A new branch starts from `main`. Gives the commit. */
    push(branch: string, files: Record<string, string>, message = 'Change it elsewhere') {
      const clone = mkdtempSync(join(world.dir, 'clone-'));
      git(clone, 'clone', '-q', '-b', git(bare, 'branch', '--list', branch) ? branch : 'main', bare, '.');
      world.write(files, clone);
      git(clone, 'add', '-A');
      git(clone, '-c', 'user.name=Writer', '-c', 'user.email=writer@example.invalid', 'commit', '-qm', message);
      git(clone, 'push', '-q', pushUrl, `HEAD:refs/heads/${branch}`);
      return git(clone, 'rev-parse', 'HEAD');
    },
  };
}
