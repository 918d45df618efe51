// An environment that pip filled is on no list, so the worktree's starts as a copy of it.
import { join, posix } from 'node:path';
import type { Environment } from '../../system/environment';
import { appRoot } from '../../system/paths';
import { quoted } from '../../system/quoting';
import { wantedExtras } from './extras';
import { type Folder, namesIn, textOf } from './folder';
import { dependencyParts } from './pyproject';
import { theirFile } from './shell';
import type { Step } from './types';
import { installedIn, PYTHON, recordsOf } from './venvs';

export interface VenvCopy {
  /** The person's environment. */
  source: string;
  /** Its place in the worktree. */
  target: Folder;
}

/** Those for documentation, production or other hardware are left out. */
const REQUIREMENTS =
  /^((dev|test)[-_])?requirements([-_./](base|common|dev|development|local|tests?|testing|lint))?\.txt$/;
const SCRIPTS = join(appRoot, 'resources', 'setup');

export function copyStep({ source, target }: VenvCopy): Step {
  const isOutside = source !== target.theirs.path;
  const python = isOutside ? quoted(join(source, PYTHON)) : theirFile(target, PYTHON);
  return {
    folder: target.child('..'),
    // The flags keep Python from loading their packages, and from writing bytecode among them.
    commands: [`${python} -IBS "$RALPH_SCRIPTS"/copy_venv.py ${quoted(posix.basename(target.way))}`],
    inputs: [textOf(join(source, 'pyvenv.cfg')), recordsOf(source).names],
    env: scriptEnv(target),
  };
}

/** With no environment there is nowhere to install but the system's Python, which is not ours to change. */
export function requirementsStep(folder: Folder, venv: VenvCopy | undefined): Step {
  const inner = namesIn(folder.child('requirements').path, 50).map((name) => `requirements/${name}`);
  const files = [...namesIn(folder.path, 300), ...inner].filter((name) => REQUIREMENTS.test(name));
  const inputs = [digestsOf(folder, files, new Set()), dependencyParts(folder)];
  if (!venv) return { folder, commands: [], inputs };

  const extras = wantedExtras(folder, installedIn(venv.source)).filter(({ kind }) => kind === 'extra');
  const project = extras.length ? `.[${extras.map(({ name }) => name).join(',')}]` : '.';
  const wanted = 'project' in folder.toml('pyproject.toml') ? [...files, project] : files;
  const python = quoted(`${folder.wayTo(venv.target)}/${PYTHON}`);
  const command = `${python} "$RALPH_SCRIPTS"/install_missing.py ${wanted.map(quoted).join(' ')}`;
  return { folder, commands: wanted.length ? [command] : [], inputs, env: scriptEnv(folder) };
}

function scriptEnv({ places }: Folder): Environment {
  return { RALPH_SCRIPTS: SCRIPTS, RALPH_COPY: places.root };
}

/** With the files that they include. */
function digestsOf(folder: Folder, files: string[], seen: Set<string>): string[] {
  return files.flatMap((file) => {
    if (seen.has(file)) return [];
    seen.add(file);
    const lines = folder.text(file).matchAll(/^[ \t]*(?:-[rc]|--requirement|--constraint)[ =]*(\S+)/gm);
    const included = [...lines].map(([, name = '']) => posix.join(posix.dirname(file), name));
    return [folder.digest(file), ...digestsOf(folder, included, seen)];
  });
}
