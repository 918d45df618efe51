// Reading Python's virtual environments.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isWindows } from '../../system/platform';
import { type Folder, namesIn, textOf } from './folder';

export const BIN: string = isWindows ? 'Scripts' : 'bin';
export const PYTHON: string = isWindows ? 'Scripts/python.exe' : 'bin/python';

const MOST_PACKAGES = 10_000;

export function isVenv(path: string): boolean {
  return existsSync(join(path, 'pyvenv.cfg'));
}

/** Where the person has one, the usual names first. Those two may be links. */
export function venvsIn(folder: Folder): Folder[] {
  const names = new Set(['.venv', 'venv', ...namesIn(folder.theirs.path, 300, 'folders')]);
  return [...names].map((name) => folder.child(name)).filter(({ theirs }) => isVenv(theirs.path));
}

/** Packages of one repository may share an environment above them. */
export function nearestVenvs(folder: Folder): Folder[] {
  return folder.lineage.map(venvsIn).find((venvs) => venvs.length > 0) ?? [];
}

/** The files that say what is installed, and from where. */
export function recordsOf(venv: string): { site: string; names: string[] } {
  const version = namesIn(join(venv, 'lib'), 50).find((name) => /^(python|pypy)\d/.test(name));
  const site = join(venv, version ? `lib/${version}` : 'Lib', 'site-packages');
  const isRecord = (name: string): boolean => /\.(dist-info|egg-info|egg-link|pth)$|editable.*\.py$/.test(name);
  return { site, names: namesIn(site, MOST_PACKAGES).filter(isRecord) };
}

/** The version of each package, by its normal name. */
export function installedIn(venv: string): Map<string, string> {
  const packages = recordsOf(venv).names.flatMap((file): [string, string][] => {
    const [, name, version = ''] = /^(.+?)(?:-(\d[^-]*).*)?\.(?:dist-info|egg-info|egg-link)$/.exec(file) ?? [];
    return name ? [[normalName(name), version]] : [];
  });
  return new Map(packages);
}

/** Whether an editable install leads into `folder`. */
export function importsFrom(venv: string, folder: string): boolean {
  const { site, names } = recordsOf(venv);
  const pointers = names.filter((name) => !name.endsWith('-info'));
  const text = pointers.map((name) => `${textOf(join(site, name))}\n`).join('');
  return ['/', '\\', '\n'].some((end) => text.replaceAll('\\\\', '\\').includes(folder + end));
}

export function normalName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, '-');
}
