import { join } from 'node:path';
import { nearestVenvs, PYTHON } from '../../workspace/setup/venvs';
import { interpreterOf } from './sources';
import { argumentFor, groupsOf, printedFaults, SCRIPTS, type Toolchain } from './toolchain';
import type { Fault, Source } from './types';

const REQUIRED = /(?:requires-python|python_requires|python_version|^python)\s*=\s*["']?[>=~^ ]*3\.(\d+)/gm;
const MANIFESTS = ['pyproject.toml', 'setup.cfg', 'setup.py', 'Pipfile'];

export async function parsePython(sources: Source[], toolchain: Toolchain): Promise<Fault[]> {
  const current = sources.filter(({ text }) => !interpreterOf(text).startsWith('python2'));
  const pythonOf = ({ folder }: Source): string => {
    const venv = nearestVenvs(folder)[0]?.path ?? toolchain.env.VIRTUAL_ENV;
    return venv ? join(venv, PYTHON) : 'python3';
  };
  const faults: Fault[] = [];
  for (const [python, same] of groupsOf(current, pythonOf))
    for (const [version, group] of groupsOf(same, (source) => String(oldestMinorVersion(source)))) {
      const args = ['-IBS', join(SCRIPTS, 'parse.py'), version];
      faults.push(...printedFaults(await toolchain.runOn(python, args, group.map(argumentFor))));
    }
  return faults;
}

/** An older interpreter than the project asks for would refuse syntax that is right. */
function oldestMinorVersion({ folder, text }: Source): number {
  const manifests = folder.lineage.flatMap((each) => MANIFESTS.map((name) => each.text(name)));
  const pins = folder.lineage.flatMap((each) => [each.text('.python-version'), each.text('runtime.txt')]);
  const stated = [
    ...[text, ...manifests].flatMap((each) => [...each.matchAll(REQUIRED)]),
    ...[interpreterOf(text), ...pins].map((pin) => /3\.(\d+)/.exec(pin)),
  ];
  return Math.max(0, ...stated.map((match) => Number(match?.[1] ?? 0)));
}
