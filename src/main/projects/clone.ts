import { rmSync } from 'node:fs';
import { parseAddress } from '../../core/forge/address';
import { Problem } from '../../core/problem';
import type { Forges } from '../forges/forges';
import type { Environment } from '../system/environment';
import { gitVersion } from '../system/git/inspect';
import { cloneInto } from '../system/git/remotes';
import { makeFolder } from './new-project';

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
): Promise<string> {
  const parsed = parseAddress(address);
  const last = parsed?.parts.at(-1);
  if (!parsed || !last || !['https', 'http', 'ssh'].includes(parsed.protocol) || /^-|[\s\p{Cc}]/u.test(parsed.bare))
    throw new Problem('That is not the address of a repository, such as https://github.com/team/shop.');
  if (!(await gitVersion(env))) throw new Problem('Git is not installed. Install it first.');
  const remote = await forges.remoteAt(parsed);
  const cwd = makeFolder(name ?? last, parent);
  try {
    await cloneInto({ cwd, env }, remote, signal);
    return cwd;
  } catch (error) {
    rmSync(cwd, { recursive: true, force: true, maxRetries: 5 });
    throw error;
  }
}
