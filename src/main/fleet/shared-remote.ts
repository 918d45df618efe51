// Which git remote a run's commits travel by.
import { resolve } from 'node:path';
import { NO_REMOTE } from '../../core/fleet/placement';
import { Problem } from '../../core/problem';
import type { RunState } from '../../core/run/state';
import type { Environment } from '../system/environment';
import { projectRemote } from '../system/git/remotes';
import { checkoutOfRepository } from '../workspace/places';

export interface SharedRemote {
  /** As this computer's git is told. */
  target: string;
  /** As the workers are told, without any sign-in. */
  address: string;
}

export async function sharedRemote(
  { spec: { repository }, settings }: Pick<RunState, 'spec' | 'settings'>,
  env: Environment,
): Promise<SharedRemote> {
  if (!repository) throw new Problem(NO_REMOTE);
  const named = settings.workersRemote || env.RALPH_STUDIO_WORKERS_REMOTE;
  if (named && withoutSignIn(named) !== named)
    throw new Problem(
      "Name the workers' repository without a password or a token. Each computer's git signs in by itself.",
    );
  const own = named ? undefined : await projectRemote(checkoutOfRepository(repository, env));
  const url = named || own?.pushUrl;
  if (!url) throw new Problem(NO_REMOTE);
  // Git takes for a path whatever has no colon before its first slash.
  const whole = /^[^/]+:/.test(url) ? url : resolve(repository.root, url);
  // By its name, so that a token in its address is in no command line.
  const isNamed = own && own.pushUrl === own.fetchUrl && withoutSignIn(url) !== url;
  return { target: isNamed ? own.name : whole, address: withoutSignIn(whole) };
}

/** Over HTTP a token may stand in the place of the user. Over SSH the user is part of the address. */
function withoutSignIn(url: string): string {
  return url.replace(/^(https?:\/\/)[^/]*@/i, '$1').replace(/^([\w+]+:\/\/[^/:@]*):[^/]*@/, '$1@');
}
