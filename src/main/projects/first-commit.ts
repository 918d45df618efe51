import { appendFileSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { FirstCommit } from '../../core/api/welcome';
import { Problem } from '../../core/problem';
import { type Checkout, exactPaths, git, gitValue, splitZ } from '../system/git/git';
import { inspectRepository } from '../system/git/inspect';

/** More than anyone would look through. */
const MOST_FILES = 5000;
/** What tends to hold secrets, and what is installed rather than written. */
const KEPT_OUT = [
  ...['.env', '.env.*', '*.env', '.envrc', '!.env.example', '!.env.sample', '!.env.template'],
  ...['.npmrc', '.netrc', '*.pem', '*.key', '*.p12', 'id_rsa', 'id_ed25519'],
  ...['node_modules', '.venv/', 'venv/', '__pycache__/', '.DS_Store'],
];
const EXCLUSIONS = KEPT_OUT.map((pattern) => `--exclude=${pattern}`);

export async function previewFirstCommit(checkout: Checkout): Promise<FirstCommit> {
  const { lack, obstacle } = await inspectRepository(checkout);
  if (obstacle) throw new Problem(obstacle, 'conflict');
  if (lack !== 'repository' && lack !== 'commit')
    throw new Problem('This folder has changed, and needs no first commit now.', 'conflict');
  if (checkout.cwd === realpathSync(homedir()))
    throw new Problem('This is your whole home folder. Open the folder of one project instead.');

  // An empty index of our own, so that what is staged already is judged like the rest.
  const scratch = mkdtempSync(join(tmpdir(), 'ralph-first-commit-'));
  try {
    const env = { ...checkout.env, GIT_INDEX_FILE: join(scratch, 'index') };
    if (lack === 'repository') {
      await git({ ...checkout, cwd: scratch }, ['init', '-q']);
      Object.assign(env, { GIT_DIR: join(scratch, '.git'), GIT_WORK_TREE: checkout.cwd });
    }
    const rules = ['--exclude-standard', ...EXCLUSIONS];
    const list = async (...more: string[]): Promise<string[]> =>
      splitZ((await git({ ...checkout, env }, ['ls-files', '-z', '--others', ...rules, ...more])).stdout);
    const [others, ignored] = await Promise.all([list(), list('--ignored', '--directory')]);
    if (others.length > MOST_FILES) {
      throw new Problem(
        `This folder has ${others.length} files to commit, too many to look through here. Open the folder of one project, or name what is not its own in a .gitignore file.`,
      );
    }
    // A folder among them is a repository of its own.
    const nested = others.filter((path) => path.endsWith('/'));
    return { files: others.filter((path) => !path.endsWith('/')), leftOut: [...ignored, ...nested].sort() };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Commits nothing but `seen`. What was kept out is ignored from then on, so that no agent's commit takes it in. */
export async function startRepository(checkout: Checkout, seen: string[]): Promise<void> {
  const shown = new Set(seen);
  const files = (await previewFirstCommit(checkout)).files.filter((file) => shown.has(file));
  if (!existsSync(join(checkout.cwd, '.git'))) await git(checkout, ['init', '-q']);
  const exclude = resolve(checkout.cwd, await gitValue(checkout, ['rev-parse', '--git-path', 'info/exclude']));
  mkdirSync(dirname(exclude), { recursive: true });
  appendFileSync(exclude, `\n${KEPT_OUT.join('\n')}\n`);

  const staged = await git(checkout, ['ls-files', '-z', '--cached', '--ignored', ...EXCLUSIONS]);
  await git(checkout, ['update-index', '-z', '--force-remove', '--stdin'], { input: staged.stdout });

  const identity = await git(checkout, ['-c', 'user.useConfigOnly=true', 'var', 'GIT_COMMITTER_IDENT'], {
    expect: [128],
  });
  const signer = identity.code ? ['-c', 'user.name=Ralph Studio', '-c', 'user.email=ralph-studio@localhost'] : [];
  const { args, input } = exactPaths(files);
  await git(checkout, ['add', '--force', ...args], { input });
  await git(checkout, [...signer, 'commit', '-q', '--only', '--allow-empty', '-m', 'Start the project', ...args], {
    input,
    runsHooks: true,
  });
}
