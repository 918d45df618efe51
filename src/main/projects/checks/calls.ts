// Just enough of the shell's grammar to see which programs a script starts.

export interface Call {
  /** As they were typed, with their quotes. */
  words: string[];
  /** The operator that follows, such as `&&` or a line feed. Empty after the last. */
  joint: string;
}

const TOKEN = /#.*|&&|\|\||[;|&\n]|(?:"(?:\\.|[^"\\])*"|'[^']*'|\$\([^)]*\)|[<>]&|\\.|[^\s;|&])+/g;
const JOINT = /^(&&|\|\||[;|&\n])$/;
const ASSIGNMENT = /^\w+=/;
/** Each starts the program that follows its own options. */
const LAUNCHER =
  /^((npx|bunx|uvx|env|cross-env|xvfb-run|c8|nyc|time)|(npm|pnpm|yarn|bundle) (exec|dlx)|(uv|poetry|pipenv|pdm|hatch|pipx|coverage) run|(\S*\/)?python[\d.]*(\.exe)?)( |$)/;
const LAUNCHER_OPTION_WITH_VALUE = /^(--(group|only-group|extra|with|python|package|project|source|from)|-[pWX])$/;

export function callsIn(script: string): Call[] {
  const calls: Call[] = [];
  let words: string[] = [];
  for (const token of script.replaceAll('\\\n', ' ').match(TOKEN) ?? []) {
    if (token.startsWith('#')) continue;
    if (!JOINT.test(token)) words.push(token);
    else if (words.length) {
      calls.push({ words, joint: token });
      words = [];
    }
  }
  return words.length ? [...calls, { words, joint: '' }] : calls;
}

export function unquoted(word: string): string {
  return word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2');
}

/** The variables that are set for a call, and the rest of it. */
export function splitAssignments(words: string[]): [string[], string[]] {
  const at = words.findIndex((word) => !ASSIGNMENT.test(word));
  return at < 0 ? [words, []] : [words.slice(0, at), words.slice(at)];
}

/** The program that does the work, and its arguments: `CI=1 uv run python -m pytest -q` gives `pytest -q`. */
export function programOf(words: string[]): string[] {
  const [, rest] = splitAssignments(words);
  const [first = '', second = ''] = rest;
  const launcher = LAUNCHER.exec(`${unquoted(first).replaceAll(' ', '_')} ${second}`)?.[1];
  if (!launcher)
    return rest.length ? [first.replace(/^.*\/(\.bin|v?env\/bin)\/|@[\w.^]+$/g, ''), ...rest.slice(1)] : [];
  let at = launcher.split(' ').length;
  while (rest[at]?.startsWith('-')) at += LAUNCHER_OPTION_WITH_VALUE.test(rest[at] ?? '') ? 2 : 1;
  return programOf(rest.slice(at));
}
