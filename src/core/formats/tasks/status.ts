import type { ListedStatus } from './types';

const STATUSES: readonly ListedStatus[] = ['todo', 'running', 'done', 'failed', 'skipped'];

/** The first of each is the one that gets written. */
const MARKS: Record<ListedStatus, string[]> = {
  todo: [' ', ''],
  running: ['~', '/', '>'],
  done: ['x', 'X', '✓', '✔', '✅'],
  failed: ['!'],
  skipped: ['-'],
};

const WORDS: Record<ListedStatus, RegExp> = {
  todo: /^(to ?do|pending|open|backlog|new|ready|planned|queued|not started|not done|incomplete|blocked|waiting|draft(ed)?|ready (for dev(elopment)?|to start)|contexted|selected for development|reopened|on hold|false|no?|)$/,
  running:
    /^(in ?progress|running|doing|active|started|wip|hooked|in dev(elopment)?|(in |code |ready for )?(review|testing|qa))$/,
  done: /^(done|completed?|finished|closed|pass(ed|es|ing)?|resolved|merged|implemented|true|y(es)?)$/,
  failed: /^(fail(ed|ing)?|error)$/,
  skipped: /^(skip(ped)?|cancell?ed|deferred|won ?t ?(do|fix)|dropped|obsolete|superseded|duplicate|rejected)$/,
};

export function statusOfMark(mark: string): ListedStatus | undefined {
  return STATUSES.find((status) => MARKS[status].includes(mark.trim()));
}

export function markOf(status: ListedStatus): string {
  return MARKS[status][0] ?? ' ';
}

export function statusOfWord(word: string): ListedStatus | undefined {
  const plain = word
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\(.*/, '')
    .replace(/[^\p{L}]+/gu, ' ')
    .trim();
  if (plain === '' && /[✓✔✅☑]/.test(word)) return 'done';
  if (plain === 'x' || /^100 ?%$/.test(word)) return 'done';
  return STATUSES.find((status) => WORDS[status].test(plain));
}

export type StatusWords = Partial<Record<ListedStatus, string>>;

/** "blocked" reads as to do, but is no word for it. */
const SAYS_MORE =
  /blocked|waiting|review|deferred|draft|hold|reopened|test|qa|hooked|contexted|superseded|duplicate|rejected/i;

/** A file's own word for each status that it uses: the first that it has. */
export function ownWords(used: readonly string[]): StatusWords {
  const usable = [...new Set(used)].filter((word) => /^[a-z '_-]+$/i.test(word) && !SAYS_MORE.test(word));
  return Object.fromEntries(
    usable.reverse().flatMap((word) => {
      const status = statusOfWord(word);
      return status ? [[status, word]] : [];
    }),
  );
}

export function wordOf(status: ListedStatus): string {
  return status === 'running' ? 'in_progress' : status;
}
