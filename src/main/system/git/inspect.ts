import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import which from 'which';
import type { Project } from '../../../core/api/models';
import { NO_BRANCH } from '../../../core/api/no-branch';
import type { Repository } from '../../../core/run/spec';
import type { Environment } from '../environment';
import { knowsIdentity } from './config';
import { type Checkout, git, gitValue } from './git';
import { UntrustedRepository } from './ownership';
import { currentBranch, unfinishedOperation } from './refs';

export interface Inspection {
  repository?: Repository;
  notices: string[];
  lack?: Project['lack'];
  /** Why no run may start, with the remedy. */
  obstacle?: string;
  /** The repository that git refuses, because it belongs to another user. */
  untrusted?: string;
}

const PRIVATE_HISTORY = 'so Ralph Studio keeps a private record of it, for changes and undo.';
const WITHOUT_GIT: Inspection = {
  lack: 'git',
  notices: [
    'Git is not installed, so agents work in your folder itself, one at a time, and nothing can be undone. Install Git to get commits.',
  ],
};

/** Undefined if git does not start. */
export function gitVersion(env: Environment): Promise<string | undefined> {
  return gitValue({ cwd: tmpdir(), env }, ['version']).catch(() => undefined);
}

/** Everything about a folder's repository that could spoil a run, found before anything is spent. Runs no hook. */
export function inspectRepository(checkout: Checkout): Promise<Inspection> {
  return inspect(checkout).catch((error: unknown) => {
    if (error instanceof UntrustedRepository) return { notices: [], obstacle: error.message, untrusted: error.folder };
    throw error;
  });
}

async function inspect(checkout: Checkout): Promise<Inspection> {
  const without = (cause: string, remedy: string, lack?: Project['lack']): Inspection => ({
    lack,
    notices: [`${cause}, ${PRIVATE_HISTORY} ${remedy}`],
  });
  if (!which.sync('git', { path: checkout.env.PATH, nothrow: true })) return WITHOUT_GIT;
  const ask = (...args: string[]): ReturnType<typeof git> => git(checkout, args, { expect: [1, 128] });
  const [place, hasIdentity] = await Promise.all([
    ask('rev-parse', '--show-toplevel', '--show-prefix', '-q', '--verify', 'HEAD'),
    knowsIdentity(checkout),
  ]);
  const [root = '', prefix = '', commit] = place.stdout.split('\n');

  // macOS has a program of that name even where Git is not installed.
  if (!root && !(await gitVersion(checkout.env))) return WITHOUT_GIT;
  if (!root && existsSync(join(checkout.cwd, '.git')))
    return { notices: [], obstacle: `Git cannot use this repository: ${place.stderr}` };
  if (!root) return without('This folder is not a git repository', 'To get commits, start one.', 'repository');
  if (!commit)
    return without(
      'This repository has no commit yet',
      'To get commits, make a first one.',
      prefix ? 'repository' : 'commit',
    );
  if (prefix && !(await ask('ls-tree', 'HEAD', '.')).stdout) {
    return without(
      `Nothing in this folder is committed to the repository at ${root}`,
      'To get commits, commit it there first, or start a repository of its own.',
      'repository',
    );
  }

  const head = await currentBranch({ ...checkout, cwd: root });
  const unfinished = unfinishedOperation({ ...checkout, cwd: root });
  if (!head && unfinished)
    return {
      notices: [],
      obstacle: `A git ${unfinished} is unfinished in this project. Finish or abort it, then run again.`,
    };
  if (!head) return { notices: [], obstacle: NO_BRANCH };

  const anonymous = 'Git does not know your name and email, so commits are signed "Ralph Studio".';
  return {
    repository: { root, prefix, branch: head.replace('refs/heads/', ''), hasIdentity },
    lack: hasIdentity ? undefined : 'identity',
    notices: [
      ...(hasIdentity ? [] : [anonymous]),
      ...(unfinished ? [`A git ${unfinished} is unfinished in this project. Work is added only once it is over.`] : []),
    ],
  };
}
