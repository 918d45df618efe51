// A repository on a server, as the person names it, and making it a project's remote.
import { type Address, cloneableAddress } from '../../core/forge/address';
import { ForgeTrouble } from '../../core/forge/trouble';
import { Problem } from '../../core/problem';
import type { Forges } from '../forges/forges';
import { gitVersion } from '../system/git/inspect';
import type { Remote } from '../system/git/network';
import { addOrigin, removeOrigin } from '../system/git/origin';
import { remoteTips } from '../system/git/remotes';

export function repositoryAt(address: string): Address {
  const parsed = cloneableAddress(address);
  if (!parsed) throw new Problem('That is not the address of a repository, such as https://github.com/team/shop.');
  return parsed;
}

/** Git's “the sign-in was refused” would puzzle someone who has made none. */
export function explained(error: unknown, { origin, hostname }: Address, { signIn }: Remote): unknown {
  if (signIn || !(error instanceof ForgeTrouble) || error.trouble.kind !== 'token') return error;
  const words = origin
    ? `That repository is private, or does not exist. Sign in to ${new URL(origin).host} first.`
    : `${hostname} did not accept this computer’s SSH keys. Use the repository’s https address instead.`;
  return new ForgeTrouble('token', words);
}

export async function connectRemote(forges: Forges, project: string, address: string): Promise<void> {
  const parsed = repositoryAt(address);
  const checkout = { cwd: project, env: await forges.environment() };
  if (!(await gitVersion(checkout.env))) throw new Problem('Git is not installed. Install it first.');
  if (await forges.find(project)) throw new Problem('This project already has a remote.', 'conflict');
  const remote = await forges.remoteAt(parsed);
  await remoteTips(checkout, remote, ['main']).catch((error) => Promise.reject(explained(error, parsed, remote)));
  if (!(await addOrigin(checkout, parsed.bare)))
    throw new Problem('The remote could not be added. The project has to keep a history first.');
}

export async function disconnectRemote(forges: Forges, project: string, address: string): Promise<void> {
  const { name, written } = (await forges.find(project))?.remote ?? {};
  if (name !== 'origin' || written !== repositoryAt(address).bare)
    throw new Problem('The project’s remote has changed meanwhile, so it stays.', 'conflict');
  await removeOrigin({ cwd: project, env: await forges.environment() });
}
