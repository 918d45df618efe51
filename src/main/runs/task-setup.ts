import { posix } from 'node:path';
import type { TaskSetup } from '../../core/api/models';
import { projectHome } from '../projects/project';
import { readTaskConfig } from '../projects/task-config';
import type { Environment } from '../system/environment';
import { inspectRepository } from '../system/git/inspect';
import { status } from '../system/git/status';
import { localFiles } from '../workspace/copies';
import { isSecret } from '../workspace/file-kinds';
import { checkoutOfRepository } from '../workspace/places';
import { privateRepository } from '../workspace/private-repository';
import { detectSetup } from '../workspace/setup';

/** How the project's worktrees would be set up, for the person to see and change. Nothing of the project's is run. */
export async function readTaskSetup(home: string, project: string, env: Environment): Promise<TaskSetup> {
  const config = readTaskConfig(project);
  const repository =
    (await inspectRepository({ cwd: project, env })).repository ??
    privateRepository(projectHome(home, project), project);
  const { root, prefix } = repository;
  // A private repository is made by the first run.
  const { ignored, dirty } = await status(checkoutOfRepository(repository, env), 'files', 'edits').catch(() => ({
    ignored: [],
    dirty: [],
  }));
  const secrets = dirty.filter(({ path, isNew }) => isNew && isSecret(root, path)).map(({ path }) => path);
  const files = localFiles(root, prefix, [...secrets, ...ignored]).map((file) => ({
    ...file,
    path: posix.relative(`/${prefix}`, `/${file.path}`),
  }));
  return {
    config,
    detected: {
      setupCommand: detectSetup({ root, prefix, original: root }, env).command,
      copyFiles: files.filter(({ isUsual }) => isUsual).map(({ path }) => path),
    },
    localFiles: files,
  };
}
