// Which commands judge a project: format checks, linters, type checks and tests. One that is not known is not offered.
import type { Folder } from '../../../workspace/setup/folder';
import { callsIn, programOf, unquoted } from '../calls';
import { recipesIn } from '../make';
import { isOneShot } from '../one-shot';
import type { Scripts } from '../scripts';

export const PYTHON_TOOL: RegExp =
  /^(pytest|unittest|mypy|pyright|basedpyright|flake8|pylint|pycodestyle|pydocstyle|bandit|ruff|black|isort|yamllint|tox|nox)$/;
const ALWAYS =
  /^(eslint|oxlint|stylelint|standard|xo|knip|vue-tsc|tsc|svelte-check|jest|vitest|mocha|ava|markdownlint(-cli2)?|pytest|unittest|mypy|(based)?pyright|flake8|pylint|pycodestyle|pydocstyle|bandit|codespell|typos|yamllint|shellcheck|actionlint|hadolint|staticcheck|rubocop|rspec|phpunit|phpstan|ctest)$/;
/** A program with the verb that makes it judge. */
const WITH_VERB =
  /^(cargo (test|nextest|clippy|check)|go (test|vet)|golangci-lint run|ruff check|ty check|biome (check|ci|lint|format)|(deno) (test|lint|check)|(bun|playwright|dotnet|swift|mix|hatch|flutter|manage\.py|ng) test|(ng|next) lint|(astro|dprint|manage\.py) check|node --test|mix credo)(?= |$)/;
/** These rewrite files unless they are told to check. */
const FORMATTER =
  /^(prettier|black|isort|rustfmt|clang-format|(cargo|deno|terraform|hatch) fmt|(ruff|mix|dotnet) format)(?= |$)/;
const CHECK_FLAG = /^(--check(-only)?|-check|-c|--list-different|--verify-no-changes|--Werror)$/;
const TASK_RUNNER = /^(npm|pnpm|yarn|bun|turbo|just|task|tox|nox|rake|composer|(\.\/)?(gradlew?|mvnw?))$/;
const JUDGING_NAME = /(^|[:_./-])(\w*lint|tests?|check|typecheck|typing|tsc|verify|vet|style|e2e)([:_.-]|$)/;
const JUDGING_HOOK = /lint|format|fmt|tests?$|^(ruff|black|isort|prettier|biome|clippy|cargo-check|go-vet)/;
const ACTING =
  /(^|[\s:_./-])(install|deploy|publish|release|upload|push|fix|write|update|setup|watch|bench)([\s:_.-]|$)/;
/** It could not fail, or what it judges is not here. */
const POINTLESS = /^--(exit-zero|version|help|no-run|collect-only|write-changes)$|:\/\//;
const MOST_LEVELS = 5;

/**
 * What a call judges with, such as `ruff check` or `script lint`. Two calls with the same answer are one check.
 * Undefined for a call that does anything else.
 */
export function judgeOf(words: string[], scripts: Scripts, level = 0): string | undefined {
  const { folder } = scripts;
  const [program = '', ...args] = programOf(words).map(unquoted);
  const line = [program.replace(/^\.\/(?=manage)/, ''), ...args.filter((arg) => !arg.startsWith('+'))].join(' ');
  if (!isOneShot(words, folder) || words.some((word) => POINTLESS.test(unquoted(word)))) return undefined;
  if (/^test -z \$\(gofmt /.test(line)) return 'gofmt';
  if (ALWAYS.test(program)) return program;
  const formatter = FORMATTER.exec(line)?.[0];
  if (formatter) return args.some((arg) => CHECK_FLAG.test(arg)) ? formatter : undefined;
  const verb = WITH_VERB.exec(line)?.[0];
  if (verb) return verb;

  const plain = args.filter((arg) => !arg.startsWith('-') && arg !== 'run');
  if (/^pre[-_]commit$/.test(program)) return args[0] === 'run' ? hookJudge(plain[0]) : undefined;
  if (program === 'make') return makeJudge(plain, folder);
  const [script] = scripts.calledBy(words);
  if (script) return judges(script, scripts, level) ? `script ${script}` : undefined;
  if (ACTING.test(line)) return undefined;
  if (/^(tox|nox)$/.test(program) && plain.every((arg) => /^py[\d.]*$/.test(arg))) return program;
  if (TASK_RUNNER.test(program)) return taskJudge(program, args, plain, scripts, level);
  const file = /^(ba)?sh$/.test(program) ? (plain[0] ?? '') : program;
  const isOwn = file.includes('/') && folder.has(file) && JUDGING_NAME.test(file.replace(/.*\//, ''));
  return isOwn ? file.replace(/^\.\//, '') : undefined;
}

/** All that a call judges with, through the scripts and recipes that it leads to. */
export function judgesBehind(words: string[], scripts: Scripts, level = 0): string[] {
  const [program, ...args] = programOf(words);
  const called = scripts.calledBy(words);
  const texts =
    program === 'make'
      ? args.map((arg) => recipesIn(scripts.folder).get(arg))
      : called.map((name) => scripts.textOf(name));
  const inner = level < MOST_LEVELS ? texts.flatMap((text) => callsIn(text ?? '')) : [];
  return [
    judgeOf(words, scripts) ?? [],
    called.map((name) => `script ${name}`),
    inner.flatMap((call) => judgesBehind(call.words, scripts, level + 1)),
  ].flat();
}

function judges(script: string, scripts: Scripts, level: number): boolean {
  const text = scripts.textOf(script) ?? '';
  if (!scripts.isSound(script) || ACTING.test(script) || /\b(deploy|publish)\b/.test(text)) return false;
  if (JUDGING_NAME.test(script)) return true;
  if (level >= MOST_LEVELS || /build|compile/.test(script)) return false;
  return callsIn(text).every(({ words }) => judgeOf(words, scripts, level + 1));
}

function hookJudge(id: string | undefined): string | undefined {
  if (!id) return 'pre-commit';
  if (!ALWAYS.test(id) && !JUDGING_HOOK.test(id)) return undefined;
  return id.replace(/^ruff(-check)?$/, 'ruff check').replace(/^ruff-format$/, 'ruff format');
}

function makeJudge(words: string[], folder: Folder): string | undefined {
  const recipes = recipesIn(folder);
  const targets = words.filter((word) => !word.includes('='));
  const isJudging = (target: string): boolean =>
    recipes.has(target) &&
    JUDGING_NAME.test(target) &&
    !ACTING.test(target) &&
    callsIn(recipes.get(target) ?? '').every((call) => isOneShot(call.words, folder));
  return targets.length > 0 && targets.every(isJudging) ? `make ${targets.join(' ')}` : undefined;
}

function taskJudge(
  program: string,
  args: string[],
  plain: string[],
  scripts: Scripts,
  level: number,
): string | undefined {
  const isManager = /^(npm|pnpm|yarn|bun)$/.test(program);
  // They also start a package's program by its name alone.
  if (isManager && !args.some((arg) => /^(-r|-F|--recursive|--filter.*|--workspaces?|workspaces?)$/.test(arg)))
    return program === 'npm' ? undefined : judgeOf(args.slice(Number(args[0] === 'run')), scripts, level);
  const tasks = plain.filter((word) => JUDGING_NAME.test(word));
  if (tasks.length === 0 || plain.some((word) => /^(add|i|ci)$/.test(word))) return undefined;
  return `${program} ${plain.join(' ')}`;
}
