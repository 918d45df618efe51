// What a repository remembers of its remotes. Nothing here goes to the network.
import type { Base } from '../../../core/run/pulls/model';
import { type Checkout, gitValue } from './git';
import { revision } from './refs';

/** The remote's branch that `branch` follows or, failing that, the one of its name, or the remote's main one. */
export async function lastKnownBase(checkout: Checkout, branch: string): Promise<Base | undefined> {
  const ask = (...args: string[]): Promise<string> => gitValue(checkout, args, { expect: [1, 128] });
  const [listed, followed, merged] = await Promise.all([
    ask('remote'),
    ask('config', '--get', `branch.${branch}.remote`),
    ask('config', '--get', `branch.${branch}.merge`),
  ]);
  const remotes = listed.split('\n').filter(Boolean);
  const remote = [followed, 'origin'].find((name) => remotes.includes(name)) ?? remotes[0];
  if (!remote) return undefined;
  const folder = `refs/remotes/${remote}/` as const;
  const main = (await ask('symbolic-ref', '-q', `${folder}HEAD`)).slice(folder.length);
  const upstream = remote === followed ? merged.replace('refs/heads/', '') : '';
  for (const name of new Set([upstream, branch, main, 'main', 'master'].filter(Boolean))) {
    const commit = await revision(checkout, `${folder}${name}`);
    if (commit) return { remote, branch: name, commit };
  }
  return undefined;
}
