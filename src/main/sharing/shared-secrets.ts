import type { RunState } from '../../core/run/state';
import type { LinearKey } from '../projects/linear-key';
import { isReplays } from '../runs/replays';
import { attempt } from '../system/attempt';
import type { Environment } from '../system/environment';
import { knownSecrets, nestedEnvFiles } from '../system/known-secrets';

/** Where the person's secrets are kept. */
export interface SecretPlaces {
  home: string;
  env: Environment;
  linearKey: LinearKey;
}

/** What must not leave this computer. Nobody works from a copy, so it may lose an ordinary word. Without a run, the app's own. */
export function secretsForSharing({ home, env, linearKey }: SecretPlaces, project = '', state?: RunState): string[] {
  const folder = state && !isReplays(home, project) ? project : undefined;
  return [
    ...knownSecrets(env, folder, [...(folder ? nestedEnvFiles(folder) : []), ...(state?.settings.copyFiles ?? [])], {
      isStrict: true,
    }),
    // A key that cannot be unlocked is not known.
    ...(linearKey.place() === 'none' ? [] : (attempt(() => [linearKey.read()]) ?? [])),
  ];
}
