export const COMMIT_TYPES = [
  'feat',
  'fix',
  'docs',
  'style',
  'refactor',
  'perf',
  'test',
  'build',
  'ci',
  'chore',
  'revert',
];

const SUBJECT_LENGTH = 72;
const SUBJECT = new RegExp(`^(${COMMIT_TYPES.join('|')})(\\([^()]+\\))?(!)?\\s*:\\s*(?=\\S)`, 'i');

/** The message in the Conventional Commits form. One that names no type is a chore; a long subject goes on in the body. */
export function conventional(message: string): string {
  const [first = '', ...rest] = message.trim().split(/\r?\n/);
  const [prefix = '', type = 'chore', scope = '', breaking = ''] = SUBJECT.exec(first) ?? [];
  const description = first
    .slice(prefix.length)
    .trim()
    .replace(/^\p{Lu}(?=\p{Ll}+\b)/u, (letter) => letter.toLowerCase());
  const subject = `${type.toLowerCase()}${scope}${breaking}: ${description}`.replace(/\.$/, '');
  const isLong = subject.length > SUBJECT_LENGTH;
  const short = isLong
    ? subject
        .slice(0, SUBJECT_LENGTH + 1)
        .replace(/(: .+)\s\S*$/, '$1')
        .slice(0, SUBJECT_LENGTH)
    : subject;
  return [short, isLong && first, rest.join('\n').trim()].filter(Boolean).join('\n\n');
}

/** Long lines are broken at spaces, as hooks that lint a message want. */
export function wrapped(body: string): string {
  return body.replace(/^.{73,}$/gm, (line) => line.replace(/(.{1,72}|\S+)(?: +|$)/g, '$1\n').trimEnd());
}
