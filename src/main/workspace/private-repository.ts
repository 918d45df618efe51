// A folder with no repository gets one in our data folder, so that it has worktrees, changes and undo like any other.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { VIEW_PATHS, WORKFLOW_PATHS } from '../../core/flow/view-paths';
import { Problem } from '../../core/problem';
import type { Repository } from '../../core/run/spec';
import type { Environment } from '../system/environment';
import { relativeWithin } from '../system/files';
import { commitTree } from '../system/git/commits';
import { initRepository } from '../system/git/init';
import { branchTip, updateRefs } from '../system/git/refs';
import { covers, status } from '../system/git/status';
import { filesOf } from '../system/git/submodules';
import { stage, writeTree } from '../system/git/trees';
import { sortNewFiles } from './file-kinds';
import { checkoutOfRepository } from './places';

const MOST_FILES = 100_000;
/** Not even looked through. */
const IGNORED = [
  'node_modules/',
  '.venv/',
  '__pycache__/',
  ...[...Object.values(VIEW_PATHS), ...WORKFLOW_PATHS.logs].map((path) => `/${path}`),
];
/** The files are kept byte for byte, whatever the person's git would make of them. */
const ATTRIBUTES = '* -text -filter -ident -working-tree-encoding\n';

export function privateRepository(projectHome: string, project: string): Repository {
  return { root: project, prefix: '', branch: 'main', hasIdentity: true, gitDir: join(projectHome, 'history.git') };
}

/** Commits the folder as it is now. `home` is our data folder, which may lie inside it. */
export async function recordFolder(repository: Repository, home: string, env: Environment): Promise<void> {
  const { root, branch, gitDir = '' } = repository;
  const checkout = checkoutOfRepository(repository, env);
  const head = existsSync(join(gitDir, 'HEAD')) ? await branchTip(checkout, branch) : undefined;
  if (!head) {
    mkdirSync(join(gitDir, 'info'), { recursive: true, mode: 0o700 });
    await initRepository(checkout);
    writeFileSync(join(gitDir, 'info', 'exclude'), `${IGNORED.join('\n')}\n`);
    writeFileSync(join(gitDir, 'info', 'attributes'), ATTRIBUTES);
  }

  const isOurs = covers([relativeWithin(root, home) || []].flat());
  const dirty = (await status(checkout)).dirty.filter(({ path }) => !isOurs(path));
  const listed = dirty
    .filter((each) => each.isNew)
    .map(async ({ path }) =>
      path.endsWith('/') ? (await filesOf({ cwd: join(root, path), env })).map((file) => path + file) : path,
    );
  const added = (await Promise.all(listed)).flat();
  if (added.length > MOST_FILES)
    throw new Problem(
      `This folder has more than ${MOST_FILES.toLocaleString('en')} files, too many to keep a record of. Open the folder of one project, or work in place.`,
    );
  const { committable } = await sortNewFiles(checkout, head, added);
  const paths = [...dirty.filter((each) => !each.isNew).map(({ path }) => path), ...committable];
  if (head && paths.length === 0) return;
  await stage(checkout, paths);
  const commit = await commitTree(checkout, await writeTree(checkout), {
    parents: head ? [head] : [],
    message: 'The folder, as a run found it',
  });
  await updateRefs(checkout, [[`refs/heads/${branch}`, commit]]);
}
