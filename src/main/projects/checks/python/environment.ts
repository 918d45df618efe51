// How a Python project's tools are started, and which of them it has.

import { quoted } from '../../../system/quoting';
import { type Folder, namesIn, stringsOf, tableOf } from '../../../workspace/setup/folder';
import { type PythonManager, pythonManager } from '../../../workspace/setup/pyproject';
import { installedIn, nearestVenvs, PYTHON } from '../../../workspace/setup/venvs';

const CONFIGS = ['pyproject.toml', 'setup.cfg', 'setup.py', 'tox.ini', 'pytest.ini', 'Pipfile', 'hatch.toml'];
const REQUIREMENTS = /requirements.*\.(txt|in)$/;
const MOST_LOCK_BYTES = 16 * 2 ** 20;

export class PythonEnvironment {
  /** The files that name its packages and configure its tools. */
  readonly files: string[];
  /** Their text, without comments. */
  readonly text: string;
  private readonly manager: PythonManager | undefined;
  private readonly venv: Folder | undefined;

  constructor(readonly folder: Folder) {
    const inner = namesIn(folder.child('requirements').path, 50).map((name) => `requirements/${name}`);
    const lists = [...namesIn(folder.path, 300), ...inner].filter((name) => REQUIREMENTS.test(name));
    this.files = [...CONFIGS.filter((name) => folder.has(name)), ...lists];
    // PowerShell saves the output of `pip freeze` as UTF-16, which reads as ASCII with a zero after each letter.
    const texts = this.files.map((name) => folder.text(name).replace(/[\0\uFFFD]/g, ''));
    this.text = texts.join('\n').replace(/(^|\s)#.*/g, '');
    this.manager = pythonManager(folder);
    [this.venv] = nearestVenvs(folder);
  }

  /** The interpreter that has this package, for a command that runs in `from`. */
  python(name: string, from: Folder = this.folder): string {
    if (this.manager) return `${this.manager.name} run python`;
    if (this.venv) return quoted(`${from.wayTo(this.venv)}/${PYTHON}`);
    const hatch = this.hatchEnvironments().find(([, packages]) => packages.some((each) => isNamed(name, each)))?.[0];
    return hatch ? `hatch run ${quoted(hatch === 'default' ? 'python' : `${hatch}:python`)}` : 'python3';
  }

  /** Undefined where nothing records what is installed. */
  has(name: string): boolean | undefined {
    const lock = this.manager?.lock;
    const locked = lock?.source.text(lock.name, MOST_LOCK_BYTES).trim();
    if (locked) return locked.includes(`"${name}"`);
    const installed = this.venv ? installedIn(this.venv.path) : new Map<string, string>();
    if (installed.has(name) || isNamed(name, this.text)) return true;
    return installed.size ? false : undefined;
  }

  /** Hatch makes its environments when they are first used, so they need no set-up. */
  get usesHatch(): boolean {
    return !this.manager && !this.venv && this.hatchEnvironments().length > 0;
  }

  /** `hatch run` would go through every version of a matrix, and those named `hatch-…` are for its own commands. */
  private hatchEnvironments(): [string, string[]][] {
    const { folder } = this;
    const declared = folder.toml('hatch.toml').envs ?? tableOf(folder.toml('pyproject.toml'), 'tool', 'hatch').envs;
    return Object.entries(tableOf(declared)).map(([name, settings]) => {
      const { matrix, dependencies, 'extra-dependencies': extra } = tableOf(settings);
      return [name, matrix || name.startsWith('hatch-') ? [] : [...stringsOf(dependencies), ...stringsOf(extra)]];
    });
  }
}

/** As a requirement, and not as a part of a section's name. */
function isNamed(name: string, text: string): boolean {
  return new RegExp(`(^|["'\\s])${name}\\s*([=<>~![;,"']|$)`, 'im').test(text);
}
