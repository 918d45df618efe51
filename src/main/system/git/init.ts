// New repositories, and their first commits.
import { knowsIdentity, settingOf } from './config';
import { type Checkout, exactPaths, git, gitValue } from './git';

const IDENTITY = { 'user.name': 'Ralph Studio', 'user.email': 'ralph-studio@localhost' };
const CONFIG = {
  ...IDENTITY,
  'commit.gpgSign': 'false',
  // Hooks that the person has set up for every repository are meant for their own work.
  'core.hooksPath': '/dev/null',
};

/** One that is our own: the sample's, a rehearsal's, or the record of a folder that has none. */
export async function initRepository(checkout: Checkout): Promise<void> {
  await git(checkout, ['init', '-q', '-b', 'main']);
  for (const entry of Object.entries(CONFIG)) await git(checkout, ['config', ...entry]);
}

/** An empty one that can hold this commit, whichever kind of id it has. Safe to repeat. */
export async function initFor(checkout: Checkout, commit: string): Promise<void> {
  await git(checkout, ['init', '-q', '--template=', `--object-format=${commit.length === 40 ? 'sha1' : 'sha256'}`]);
}

/** For a repository of our own. Gives the commit. */
export async function commitAll(checkout: Checkout, message: string): Promise<string> {
  await git(checkout, ['add', '-A']);
  await git(checkout, ['commit', '-q', '-m', message]);
  return gitValue(checkout, ['rev-parse', 'HEAD']);
}

/** As the person would make one, with their template and their name for the first branch, or else `main`. */
export async function initAsConfigured(checkout: Checkout): Promise<void> {
  await git(checkout, ['init', '-q', '-b', (await settingOf(checkout, 'init.defaultBranch')) || 'main']);
}

/** These files and nothing else that is staged, with the person's hooks and, if git knows it, their name. */
export async function commitOnly(checkout: Checkout, paths: string[], message: string): Promise<void> {
  const signer = (await knowsIdentity(checkout))
    ? []
    : Object.entries(IDENTITY).flatMap((each) => ['-c', each.join('=')]);
  const { args, input } = exactPaths(paths);
  await git(checkout, ['add', '--force', ...args], { input });
  await git(checkout, [...signer, 'commit', '-q', '--only', '--allow-empty', '-m', message, ...args], {
    input,
    runsHooks: true,
  });
}
