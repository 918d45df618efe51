import { appendFileSync, existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { FirstCommit } from '../../core/api/welcome';
import { Problem } from '../../core/problem';
import { excludeFile } from '../system/git/config';
import { type Checkout, withEnv, withScratch } from '../system/git/git';
import { commitOnly, initAsConfigured } from '../system/git/init';
import { inspectRepository } from '../system/git/inspect';
import { trackedYetIgnored, untrackedPaths } from '../system/git/listings';
import { untrack } from '../system/git/trees';

/** More than anyone would look through. */
const MOST_FILES = 5000;
/** What tends to hold secrets, and what is installed rather than written. */
const KEPT_OUT = [
  ...['.env', '.env.*', '*.env', '.envrc', '!.env.example', '!.env.sample', '!.env.template'],
  ...['.npmrc', '.netrc', '*.pem', '*.key', '*.p12', 'id_rsa', 'id_ed25519'],
  ...['node_modules', '.venv/', 'venv/', '__pycache__/', '.DS_Store'],
];

export async function previewFirstCommit(checkout: Checkout): Promise<FirstCommit> {
  const { lack, obstacle } = await inspectRepository(checkout);
  if (obstacle) throw new Problem(obstacle, 'conflict');
  if (lack !== 'repository' && lack !== 'commit')
    throw new Problem('This folder has changed, and needs no first commit now.', 'conflict');
  if (checkout.cwd === realpathSync(homedir()))
    throw new Problem('This is your whole home folder. Open the folder of one project instead.');

  // An empty index of our own, so that what is staged already is judged like the rest.
  const { others, ignored } = await withScratch(async (scratch) => {
    const aside = withEnv(checkout, { GIT_INDEX_FILE: join(scratch, 'index') });
    if (lack === 'commit') return untrackedPaths(aside, KEPT_OUT);
    await initAsConfigured({ ...checkout, cwd: scratch });
    return untrackedPaths(withEnv(aside, { GIT_DIR: join(scratch, '.git'), GIT_WORK_TREE: checkout.cwd }), KEPT_OUT);
  });
  if (others.length > MOST_FILES) {
    throw new Problem(
      `This folder has ${others.length} files to commit, too many to look through here. Open the folder of one project, or name what is not its own in a .gitignore file.`,
    );
  }
  // A folder among them is a repository of its own.
  const nested = others.filter((path) => path.endsWith('/'));
  return { files: others.filter((path) => !path.endsWith('/')), leftOut: [...ignored, ...nested].sort() };
}

/** Commits nothing but `seen`. What was kept out is ignored from then on, so that no agent's commit takes it in. */
export async function startRepository(checkout: Checkout, seen: string[]): Promise<void> {
  const shown = new Set(seen);
  const files = (await previewFirstCommit(checkout)).files.filter((file) => shown.has(file));
  if (!existsSync(join(checkout.cwd, '.git'))) await initAsConfigured(checkout);
  appendFileSync(await excludeFile(checkout), `\n${KEPT_OUT.join('\n')}\n`);
  await untrack(checkout, await trackedYetIgnored(checkout, KEPT_OUT));
  await commitOnly(checkout, files, 'Start the project');
}
