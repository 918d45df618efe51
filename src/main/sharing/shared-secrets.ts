import type { RunState } from '../../core/run/state';
import { isReplays } from '../runs/replays';
import type { Studio } from '../runs/studio';
import { knownSecrets, nestedEnvFiles } from '../system/known-secrets';

/** What must not leave this computer. Nobody works from a copy, so it may lose an ordinary word. Without a run, the app's own. */
export async function secretsForSharing(studio: Studio, project = '', state?: RunState): Promise<string[]> {
  const folder = state && !isReplays(studio.home, project) ? project : undefined;
  return [
    ...knownSecrets(
      await studio.env,
      folder,
      [...(folder ? nestedEnvFiles(folder) : []), ...(state?.settings.copyFiles ?? [])],
      { isStrict: true },
    ),
    ...(studio.linearKey.place() === 'none' ? [] : linearKeyOf(studio)),
  ];
}

function linearKeyOf({ linearKey }: Studio): string[] {
  try {
    return [linearKey.read()];
  } catch {
    // A key that cannot be unlocked is not known.
    return [];
  }
}
