import { type Dirent, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseEnv } from 'node:util';
import { secretsOfEnvFile, secretsOfEnvironment } from '../../core/formats/secrets';
import { LIMITS } from '../../core/limits';
import { attempt } from './attempt';
import type { Environment } from './environment';

const ENV_FILE = /^(\.env(\.(?!example$|sample$|template$).+)?|.+\.env)$/;
const NOT_OURS = /^(\.git|node_modules|\.?venv|vendor|target|dist|build|src)$/;
const MOST_FOLDERS = 300;

const handled = new Set<string>();
let unlockStored: (() => void) | undefined;

/** For secrets that we hold and no environment shows. They stay known after a sign-out, which does not revoke them. */
export function addKnownSecrets(...secrets: string[]): void {
  for (const secret of secrets) handled.add(secret);
}

/** `unlock` adds the stored secrets. It waits until something is masked, because the system may ask the person first. */
export function beforeMasking(unlock: () => void): void {
  unlockStored = unlock;
}

/**
 * The secrets that a process could print, as they stand now: our own, those of its environment, and of the `.env` files at
 * the top of the project or among `extraPaths`, which start from the project. `isStrict` takes ordinary values of those
 * files too.
 */
export function knownSecrets(
  env: Environment,
  project: string | undefined,
  extraPaths: readonly string[],
  { isStrict = false }: { isStrict?: boolean } = {},
): string[] {
  const files = project
    ? [...new Set([...entriesIn(project).map(({ name }) => name), ...extraPaths])]
        .filter((path) => ENV_FILE.test(basename(path)))
        .map((path) => join(project, path))
    : [];
  unlockStored?.();
  return [
    ...handled,
    // What is withheld from a process, such as our own token, it can still find in its parent or a shell's profile.
    ...secretsOfEnvironment(process.env),
    ...secretsOfEnvironment(env),
    ...files.flatMap((path) => secretsOfEnvFile(variablesIn(path), isStrict)),
  ];
}

/** The `.env` files below the top of a project, as far as a quick look finds them: those nearest the top first. */
export function nestedEnvFiles(project: string): string[] {
  const [folders, found] = [[''], [] as string[]];
  for (const folder of folders) {
    for (const entry of entriesIn(join(project, folder))) {
      const path = join(folder, entry.name);
      if (!entry.isDirectory() && ENV_FILE.test(entry.name)) found.push(path);
      if (entry.isDirectory() && folders.length < MOST_FOLDERS && !NOT_OURS.test(entry.name)) folders.push(path);
    }
  }
  return found;
}

// What we cannot read, a process that we start cannot print.

function entriesIn(folder: string): Dirent[] {
  return attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [];
}

function variablesIn(path: string): Record<string, string | undefined> {
  const stats = attempt(() => statSync(path));
  // A password manager may put a pipe here, and reading that would wait for the person.
  if (!stats?.isFile() || stats.size > LIMITS.configBytes) return {};
  return attempt(() => parseEnv(new TextDecoder().decode(readFileSync(path)))) ?? {};
}
