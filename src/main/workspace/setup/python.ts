// Which environments a folder gets, and which tool fills them.
import type { Environment } from '../../system/environment';
import { relativeWithin } from '../../system/files';
import { distinct, Folder } from './folder';
import { pdmStep } from './pdm';
import { copyStep, requirementsStep, type VenvCopy } from './pip';
import { pipenvStep } from './pipenv';
import { poetryStep } from './poetry';
import { type PythonManager, pythonManager } from './pyproject';
import type { Step } from './types';
import { uvStep } from './uv';
import { isVenv, nearestVenvs, venvsIn } from './venvs';

const STEPS: Record<PythonManager['name'], (manager: PythonManager, env: Environment) => Step> = {
  uv: uvStep,
  poetry: poetryStep,
  pipenv: pipenvStep,
  pdm: pdmStep,
};

export function isPython(folder: Folder): boolean {
  return folder.has('pyproject.toml', 'setup.py', 'setup.cfg', 'requirements.txt', 'requirements', 'Pipfile');
}

export function pythonSteps(packages: Folder[], env: Environment): Step[] {
  return distinct(packages.map((folder) => pythonManager(folder)?.root ?? folder)).flatMap((folder) => {
    const manager = pythonManager(folder);
    if (manager) {
      const others = venvsIn(folder)
        .filter(({ way }) => way !== folder.child('.venv').way)
        .map(copyOf);
      return [...others.map(copyStep), STEPS[manager.name](manager, env)];
    }
    const copies = copiesFor(folder, env);
    const main = copies.find(({ source }) => source === env.VIRTUAL_ENV) ?? copies[0];
    return [...copies.map(copyStep), requirementsStep(folder, main)];
  });
}

/** The environment that stands in for an activated one from outside the repository. */
export function standIn(folder: Folder): Folder {
  return pythonManager(folder)?.root.child('.venv') ?? nearestVenvs(folder)[0] ?? folder.child('.venv');
}

function copiesFor(folder: Folder, { VIRTUAL_ENV: active }: Environment): VenvCopy[] {
  if (!isPython(folder)) return venvsIn(folder).map(copyOf);
  const copies = nearestVenvs(folder).map(copyOf);
  if (!active || !isVenv(active) || copies.some(({ source }) => source === active)) return copies;
  const way = relativeWithin(folder.places.original, active);
  if (way) return [...copies, { source: active, target: new Folder(folder.places, way) }];
  return copies.length ? copies : [{ source: active, target: folder.child('.venv') }];
}

function copyOf(target: Folder): VenvCopy {
  return { source: target.theirs.path, target };
}
