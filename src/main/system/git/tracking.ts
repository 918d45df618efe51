// What a repository remembers of its remotes. Nothing here goes to the network.
import type { Base } from '../../../core/run/pulls/model';
import { type Checkout, gitValue } from './git';
import { revision } from './refs';

/** The remote's branch that `branch` follows or, failing that, the one of its name, or the remote's main one. */
export async function lastKnownBase(checkout: Checkout, branch: string): Promise<Base | undefined> {
  const ask = (...args: string[]): Promise<string> => gitValue(checkout, args, { expect: [1, 128] });
  const [listed, followed] = await Promise.all([ask('remote'), upstreamOf(checkout, branch)]);
  const remotes = listed.split('\n').filter(Boolean);
  const remote = [followed.remote, 'origin'].find((name) => remotes.includes(name)) ?? remotes[0];
  if (!remote) return undefined;
  const folder = `refs/remotes/${remote}/` as const;
  const main = (await ask('symbolic-ref', '-q', `${folder}HEAD`)).slice(folder.length);
  const upstream = remote === followed.remote ? followed.branch : '';
  for (const name of new Set([upstream, branch, main, 'main', 'master'].filter(Boolean))) {
    const commit = await revision(checkout, `${folder}${name}`);
    if (commit) return { remote, branch: name, commit };
  }
  return undefined;
}

/** Both are empty for a branch that follows none. */
export async function upstreamOf(checkout: Checkout, branch: string): Promise<Omit<Base, 'commit'>> {
  const ask = (key: string): Promise<string> =>
    gitValue(checkout, ['config', '--get', `branch.${branch}.${key}`], { expect: [1, 128] });
  const [remote, merged] = await Promise.all([ask('remote'), ask('merge')]);
  return { remote, branch: merged.replace('refs/heads/', '') };
}
