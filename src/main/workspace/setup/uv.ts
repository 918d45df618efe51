import { join, resolve } from 'node:path';
import type { Environment } from '../../system/environment';
import { quoted } from '../../system/quoting';
import { type Extra, wantedExtras } from './extras';
import { listOf, stringsOf, tableOf, textOf } from './folder';
import { membersOf } from './globs';
import { digestOf, type Lock, withLock } from './lock';
import { dependencyParts, type PythonManager, uvPatterns } from './pyproject';
import type { Step } from './types';
import { installedIn, normalName } from './venvs';

const MOST_LOCK_BYTES = 16 * 2 ** 20;

export function uvStep({ root, lock }: PythonManager, env: Environment): Step {
  const venv = resolve(root.theirs.path, env.UV_PROJECT_ENVIRONMENT || '.venv');
  const installed = installedIn(venv);
  const packages = [root, ...membersOf(root, uvPatterns(root), 'pyproject.toml')];
  const settings = tableOf(root.toml('pyproject.toml'), 'tool', 'uv');
  const defaults = stringsOf(settings['default-groups'] ?? ['dev']).map((name) => flagOf({ kind: 'group', name }));
  const conflicts = listOf(settings.conflicts).map(conflictOf);

  const wanted = packages.flatMap((each) => wantedExtras(each, installed));
  if (conflicts.length) wanted.sort(byFit(lock, installed));
  const flags = new Set(defaults);
  for (const flag of wanted.map(flagOf))
    if (!conflicts.some((set) => set.includes(flag) && set.some((rival) => flags.has(rival)))) flags.add(flag);

  const python = /^version(?:_info)? *= *(\d+\.\d+)/m.exec(textOf(join(venv, 'pyvenv.cfg')))?.[1];
  const words = [
    'uv sync',
    packages.length > 1 && '--all-packages',
    python && !root.has('.python-version') && `--python ${python}`,
    ...[...flags].filter((flag) => !defaults.includes(flag)),
  ];
  return {
    folder: root,
    commands: withLock(lock, 'uv.lock', words.filter(Boolean).join(' ')),
    inputs: [digestOf(lock), root.digest('.python-version'), root.digest('uv.toml'), packages.map(dependencyParts)],
  };
}

function flagOf({ kind, name }: Extra): string {
  return `--${kind} ${quoted(normalName(name))}`;
}

function conflictOf(set: unknown): string[] {
  return listOf(set).map((side) => {
    const { extra, group } = tableOf(side);
    return flagOf({ kind: extra ? 'extra' : 'group', name: String(extra ?? group) });
  });
}

/** Rivals such as `cpu` and `gpu` name the same packages. The lock file has the versions that tell them apart. */
function byFit(lock: Lock | undefined, installed: Map<string, string>): (a: Extra, b: Extra) => number {
  const lists = [
    ...(lock?.source.text(lock.name, MOST_LOCK_BYTES) ?? '').matchAll(/^([\w-]+) = \[\n((?: +\{ name.*\n)+)/gm),
  ];
  const fit = ({ name }: Extra): number =>
    lists
      .flatMap(([, list, body = '']) => (list === name ? [...body.matchAll(/name = "(.+?)", version = "(.+?)"/g)] : []))
      .filter(([, each = '', version]) => installed.get(each) === version).length;
  return (a, b) => fit(b) - fit(a);
}
