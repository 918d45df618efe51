import { mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { projectSettingsSchema } from '../../core/api/models';
import { folderNameOf } from '../../core/formats/project-name';
import { Problem } from '../../core/problem';
import type { Environment } from '../system/environment';
import { causeOf } from '../system/files';
import { entriesIn } from '../system/folders';
import { GitError } from '../system/git/git';
import { initAsConfigured } from '../system/git/init';
import { gitVersion } from '../system/git/inspect';
import { startRepository } from './first-commit';
import { saveSettings } from './project';
import { likeliestAgent } from './readiness';

const README = 'README.md';

/** Not Documents, which may be missing, or be synced by a service that damages repositories. */
export function usualPlace(): string {
  return join(homedir(), 'Projects');
}

/** Makes the folder and, where there is git, its repository and first commit. Gives its real path. */
export async function createProject(
  home: string,
  { name, parent }: { name: string; parent?: string },
  env: Environment,
): Promise<string> {
  const cwd = makeFolder(name, parent, { [README]: `# ${name.trim().replace(/\s+/g, ' ')}\n` });
  const [agent, hasGit] = await Promise.all([likeliestAgent(env), gitVersion(env)]);
  saveSettings(home, cwd, projectSettingsSchema.parse({ agents: agent && [agent] }));
  if (!hasGit) return cwd;
  try {
    await initAsConfigured({ cwd, env });
    await startRepository({ cwd, env }, [README]);
  } catch (error) {
    // The person's own hook or signing may refuse. The project still works, and its screen offers the first commit.
    if (!(error instanceof GitError || error instanceof Problem)) throw error;
  }
  return cwd;
}

/** Only the usual place is made if it is missing: a chosen one may be on a drive that is not plugged in. */
export function makeFolder(name: string, parent: string = usualPlace(), files: Record<string, string> = {}): string {
  const { folder, problem } = folderNameOf(name);
  if (folder === undefined) throw new Problem(problem);
  if (!isAbsolute(parent)) throw new Problem('Choose the place for the project again.');
  // macOS and Windows would take these for the same name.
  const twin = entriesIn(parent).find(({ path }) => path.normalize('NFC').toLowerCase() === folder.toLowerCase());
  if (twin) throw new Problem(`“${twin.path}” is already in that place. Choose another name or place.`, 'conflict');

  const path = join(parent, folder);
  try {
    if (parent === usualPlace()) mkdirSync(parent, { recursive: true });
    // It fails if anything has appeared there meanwhile.
    mkdirSync(path);
    for (const [file, text] of Object.entries(files)) writeFileSync(join(path, file), text, { flag: 'wx' });
    return realpathSync(path);
  } catch (error) {
    throw new Problem(`The project cannot be made in ${parent}: ${causeOf(error)}. Choose another place.`);
  }
}
