// Commits on their way to another computer, and back.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Checkout, git, gitScript, withEnv } from './git';

/** It takes commits from a shallow clone too. Safe to repeat. */
export async function initReceiver(checkout: Checkout): Promise<void> {
  if (existsSync(join(checkout.cwd, '.git', 'refs', 'ralph'))) return;
  await git(checkout, ['init', '-q', '-b', 'main']);
  await git(checkout, ['config', 'receive.shallowUpdate', 'true']);
}

/** Each gets a ref of its own name there, so that no push stands in another's way. */
export async function pushCommits(checkout: Checkout, url: string, commits: string[]): Promise<void> {
  const only = ['--no-verify', '--no-follow-tags', '--no-signed', '--recurse-submodules=no'];
  const refs = commits.map((commit) => `${commit}:refs/ralph/sent/${commit}`);
  await git(checkout, ['push', '-q', ...only, '--', url, ...refs], { timeLimitMs: 60 * 60_000 });
}

/** For a checkout of our own. Whatever else it holds is lost. */
export async function resetTo(checkout: Checkout, branch: string, commit: string): Promise<void> {
  await git(checkout, ['checkout', '-q', '-f', '-B', branch, commit, '--']);
  await git(checkout, ['clean', '-q', '-f', '-d']);
}

export async function setOrigin(checkout: Checkout, url: string): Promise<void> {
  await git(checkout, ['config', 'remote.origin.url', url]);
  await git(checkout, ['config', 'remote.origin.fetch', '+refs/heads/*:refs/remotes/origin/*']);
}

export async function packObjects(checkout: Checkout, wanted: string[], had: string[], file: string): Promise<void> {
  const input = [...wanted, ...had.map((id) => `^${id}`), ''].join('\n');
  const script = 'git pack-objects -q --revs --stdout > "$FILE"';
  await gitScript(withEnv(checkout, { FILE: file }), 'pack-objects', script, { input });
}

/** Each object is named anew by its contents. */
export async function unpackObjects(checkout: Checkout, file: string): Promise<void> {
  await gitScript(withEnv(checkout, { FILE: file }), 'unpack-objects', 'git unpack-objects -q < "$FILE"');
}
