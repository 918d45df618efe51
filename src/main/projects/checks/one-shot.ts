// A check has to end by itself, and to judge the files as they are. Scripts for daily work often watch, or mend.
import type { Folder } from '../../workspace/setup/folder';
import { callsIn, programOf, unquoted } from './calls';

const WATCHES_WITH_W = /^(mocha|ava|tap|tsc|vue-tsc|tsgo|vitest|rollup|webpack|babel|esw)$/;
const ONLY_WATCHES = /^(chokidar|onchange|npm-watch|watch|watchexec|entr|ptw|pytest-watch(er)?|tsc-watch|cargo-watch)$/;
const WATCH_FLAG = /^--(watch(=true)?|watch-path=.*|watch-preserve-output|looponfail)$/;
const FIX_FLAG =
  /^--(fix(=true)?|fix-only|unsafe-fixes|fix-suggestions|fix-dangerously|updateSnapshot|update-snapshots)$/;
const NODEMON_OPTION_WITH_VALUE = /^(-[weid]|--(watch|ext|ignore|delay|config|signal))$/;

/** The call in a form that runs once and rewrites nothing, which may be the same. Undefined if there is no such form. */
export function oneShot(words: string[], folder: Folder): string[] | undefined {
  const [program = '', ...args] = programOf(words);
  const lead = words.slice(0, words.length - args.length - 1);
  if (!program) return words;
  if (ONLY_WATCHES.test(program) || (program === 'cargo' && args[0] === 'watch')) return undefined;
  if (program === 'concurrently' && args.some((arg) => /\s(--watch(All)?|-w|--fix|--write)(\s|["']$)/.test(arg)))
    return undefined;
  if (program === 'nodemon') return withoutNodemon(lead, args, folder);
  return [...words.slice(0, lead.length + 1), ...withoutFixing(program, withoutWatching(program, args, folder))];
}

export function isOneShot(words: string[], folder: Folder): boolean {
  return oneShot(words, folder)?.join(' ') === words.join(' ');
}

/** Where a tool lets a later flag overrule an earlier one, that is added, so that the script can still be run by name. */
function withoutWatching(program: string, args: string[], folder: Folder): string[] {
  const has = (flag: RegExp): boolean => args.some((arg) => flag.test(arg));
  const isOff = has(/^--(no-watch|watch(All)?=false|run|single-run(=true)?)$/) || /--watch false/.test(args.join(' '));
  if (isOff) return args;
  if (has(/^--watch(All|-all)(=true)?$/)) return [...args, '--watchAll=false'];
  if (program === 'jest' && args.includes('--watch')) return [...args, '--watch=false'];
  // Without being told to, Vitest does not watch when CI is set.
  if (program === 'vitest' && (/^(watch|dev)$/.test(args[0] ?? '') || has(/^(-w|--watch)$/))) return [...args, '--run'];
  if (program === 'karma' && args[0] === 'start' && (args.includes('--no-single-run') || !runsOnce(folder, args[1])))
    return [...args.filter((arg) => arg !== '--no-single-run'), '--single-run'];
  if (program === 'cypress' && args[0] === 'open') return args.with(0, 'run');
  if (program === 'playwright') return args.filter((arg) => arg !== '--ui');
  if (program === 'tsx' && args[0] === 'watch') return args.slice(1);

  const kept = args.filter((arg) => !WATCH_FLAG.test(arg) && !(arg === '-w' && WATCHES_WITH_W.test(program)));
  if (program !== 'ng' || !/^(test|t)$/.test(args[0] ?? '')) return kept;
  const needsBrowser = folder.text('package.json').includes('"karma-chrome-launcher"') && !has(/^--browsers/);
  return [...kept, '--watch=false', ...(needsBrowser ? ['--browsers=ChromeHeadless'] : [])];
}

function runsOnce(folder: Folder, config = '-'): boolean {
  const names = config.startsWith('-') ? ['js', 'cjs', 'ts'].map((ending) => `karma.conf.${ending}`) : [config];
  return names.some((name) =>
    /singleRun['"]?\s*:\s*(true|[^!,\n]*\bCI\b|!!.*\bCI\b)/.test(folder.text(unquoted(name))),
  );
}

function withoutFixing(program: string, args: string[]): string[] {
  const kept = args.filter((arg) => !FIX_FLAG.test(arg));
  const without = (flag: RegExp): string[] => kept.filter((arg) => !flag.test(arg));
  switch (program) {
    case 'biome':
      return without(/^--(write|apply|apply-unsafe|unsafe)$/);
    case 'prettier':
      if (!kept.some((arg) => /^(--write|-w)$/.test(arg))) return kept;
      return ['--check', ...without(/^(--write|-w|--check|-c|--list-different|-l)$/)];
    case 'jest':
    case 'vitest':
      return without(/^(-u|--update)$/);
    case 'vue-cli-service':
      return kept[0] === 'lint' && !kept.includes('--no-fix') ? [...kept, '--no-fix'] : kept;
    default:
      return kept;
  }
}

function withoutNodemon(lead: string[], args: string[], folder: Folder): string[] | undefined {
  const own = args.filter((arg, at) => ![arg, args[at - 1] ?? ''].some((each) => NODEMON_OPTION_WITH_VALUE.test(each)));
  const at = own.findIndex((arg) => arg === '--exec' || arg === '-x');
  const plain = own.filter((arg) => !arg.startsWith('-'));
  const line = at < 0 ? plain.length > 0 && ['node', ...plain] : [unquoted(own[at + 1] ?? ''), ...own.slice(at + 2)];
  const [call, ...others] = line ? callsIn(line.join(' ')) : [];
  return call && others.length === 0 ? oneShot([...lead, ...call.words], folder) : undefined;
}
