// pytest, Django's runner or unittest.
import { posix } from 'node:path';
import { quoted } from '../../../system/quoting';
import { type Folder, namesIn } from '../../../workspace/setup/folder';
import { ASIDE } from '../../../workspace/setup/packages';
import { runIn } from '../../../workspace/setup/shell';
import { filesNamed } from '../../../workspace/setup/sources';
import type { PythonEnvironment } from './environment';

const TEST_FILE = /^(test.*|.*_test|conftest)\.py$/;
const NEEDS_PYTEST = /^(import pytest|from pytest|(async )?def test|class Test\w*(\(\))?:)/m;
const MOST_OPENED = 30;

interface Tests {
  ways: string[];
  /** Some are written in a way that only pytest finds. */
  needPytest: boolean;
  text: string;
}

export function testCommand(env: PythonEnvironment): string | undefined {
  const { folder } = env;
  const site = djangoSite(folder);
  const tests = testsOf(env, site !== undefined);
  const namesPytest = /\bpytest\b/.test(env.text) || folder.has('pytest.ini', 'conftest.py');
  if (site) return djangoCommand(env, site, tests);

  const hasPytest = env.has('pytest') ?? namesPytest;
  if (/\bunittest\b/.test(tests.text) && !tests.needPytest && !hasPytest) return unittestCommand(env, tests.ways);
  const hasTests = tests.needPytest || tests.ways.some((way) => /^tests?\//.test(way) || hasPytest);
  return namesPytest || hasTests ? pytestCommand(env) : undefined;
}

/** In a folder that nothing marks as Python's, a test that lies deeper belongs to some helper. */
function testsOf({ folder, files }: PythonEnvironment, isDjango: boolean): Tests {
  const isNear = (way: string): boolean => /^(tests?\/|[^/]+$)/.test(way);
  const nearby = (): string[] => [
    ...namesIn(folder.path, 300).filter((name) => TEST_FILE.test(name)),
    ...['tests', 'test'].flatMap((name) => filesNamed(folder.child(name), TEST_FILE).map((way) => `${name}/${way}`)),
  ];
  const found = files.length || isDjango ? filesNamed(folder, TEST_FILE) : nearby();
  const ways = found.filter((way) => isNear(way) || !ASIDE.test(way.split('/')[0] ?? ''));
  const text = ways
    .slice(0, MOST_OPENED)
    .map((way) => folder.text(way))
    .join('\n');
  return { ways, text, needPytest: NEEDS_PYTEST.test(text) };
}

function pytestCommand(env: PythonEnvironment): string {
  const python = env.python('pytest');
  return env.usesHatch && python === 'python3' ? 'hatch test' : `${python} -m pytest`;
}

/** Flask projects have a manage.py too. */
function djangoSite(folder: Folder): Folder | undefined {
  const below = namesIn(folder.path, 100, 'folders').filter((name) => !ASIDE.test(name));
  const site = ['.', ...below].map((name) => folder.child(name)).find((each) => /django/i.test(each.text('manage.py')));
  // One with requirements of its own is a package, and has its own environment.
  return site?.way !== folder.way && site?.has('requirements.txt', 'pyproject.toml', 'Pipfile') ? undefined : site;
}

function djangoCommand(env: PythonEnvironment, site: Folder, tests: Tests): string {
  const { folder } = env;
  const knowsSettings = (text: string): boolean => /DJANGO_SETTINGS_MODULE|--ds\b|settings\.configure\(/.test(text);
  const conftests = tests.ways.filter((way) => way.endsWith('conftest.py')).map((way) => folder.text(way));
  const hasPlugin = env.has('pytest-django') ?? /^\[(tool[.:])?pytest/m.test(env.text);
  if (conftests.some(knowsSettings) || (hasPlugin && knowsSettings(env.text))) return pytestCommand(env);

  const inSite = (module: string, words: string): string =>
    runIn(folder, site, [`${env.python(module, site)} ${words}`]);
  if (hasPlugin && knowsSettings(site.text('pytest.ini'))) return inSite('pytest', '-m pytest');
  const settings = /DJANGO_SETTINGS_MODULE['"],\s*['"]([\w.]+)/.exec(site.text('manage.py'))?.[1];
  if (tests.needPytest && hasPlugin && settings) return inSite('pytest', `-m pytest --ds=${settings}`);
  if (tests.needPytest && !/\bdjango\.test\b|rest_framework\.test/.test(tests.text)) return pytestCommand(env);
  // It would ask before replacing a test database that an interrupted run has left.
  return inSite('django', 'manage.py test --noinput');
}

/** Discovery enters only packages, so it has to start in each folder that is not in one. */
function unittestCommand(env: PythonEnvironment, ways: string[]): string {
  const { folder } = env;
  const startOf = (way: string): string =>
    way !== '.' && folder.child(way).has('__init__.py') ? startOf(posix.dirname(way)) : way;
  const commands = ways
    .filter((way) => /TestCase\b|\bunittest\b/.test(folder.text(way)))
    .map((way) => {
      const start = startOf(posix.dirname(way));
      const options = [
        ...(start === '.' ? [] : ['-s', quoted(start)]),
        ...(posix.basename(way).startsWith('test') ? [] : ["-p '*_test.py'"]),
      ];
      return [env.python('unittest'), '-m unittest discover', ...options].join(' ');
    });
  return [...new Set(commands)].join(' && ');
}
