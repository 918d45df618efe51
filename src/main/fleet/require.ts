import type { RunState } from '../../core/run/state';
import type { Environment } from '../system/environment';
import { sharedRemote } from './shared-remote';
import { Temporal } from './temporal';

/** Refuses, before anything is recorded or spent, a run whose steps could not reach its workers. */
export async function requireFleet(
  home: string,
  run: Pick<RunState, 'spec' | 'settings'>,
  env: Environment,
): Promise<void> {
  await sharedRemote(run, env);
  const temporal = await Temporal.open(run.settings.workers ?? '', home);
  await temporal.requireAnswer().finally(() => temporal.close());
}
