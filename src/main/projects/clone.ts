import { rmSync } from 'node:fs';
import type { CloneProgress } from '../../core/forge/types';
import { Problem } from '../../core/problem';
import type { Forges } from '../forges/forges';
import type { Environment } from '../system/environment';
import { gitVersion } from '../system/git/inspect';
import { cloneInto } from '../system/git/remotes';
import { makeFolder } from './new-project';
import { explained, repositoryAt } from './remote';

export interface CloneRequest {
  address: string;
  /** Of the folder. The repository's, unless given. */
  name?: string;
  parent?: string;
}

/** Gives the new folder's real path. A clone that fails or is cancelled leaves no folder. */
export async function cloneProject(
  forges: Forges,
  { address, name, parent }: CloneRequest,
  env: Environment,
  signal?: AbortSignal,
  tell?: (progress: CloneProgress) => void,
): Promise<string> {
  const parsed = repositoryAt(address);
  if (!(await gitVersion(env))) throw new Problem('Git is not installed. Install it first.');
  const remote = await forges.remoteAt(parsed);
  const cwd = makeFolder(name ?? parsed.parts.at(-1) ?? '', parent);
  try {
    await cloneInto({ cwd, env }, remote, signal, tell);
    return cwd;
  } catch (error) {
    rmSync(cwd, { recursive: true, force: true, maxRetries: 5 });
    throw explained(error, parsed, remote);
  }
}
