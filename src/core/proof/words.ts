// A proof, for someone who reads no code.
import { countWords } from '../run/words';
import { type Doubt, type Level, labelOf, type NamedTest, type Proof, type Trial } from './proof';

export const LEVEL_WORDS: Record<Level, string> = {
  proven: 'Proven',
  checked: 'Checked',
  unchecked: 'Not checked',
  unchanged: 'Nothing changed',
};

export const TRIAL_WORDS: Record<Trial, string> = {
  before: 'Checking the project as it was',
  'earlier-tests': 'Running the earlier tests on the new code',
  'new-tests': 'Running the new tests on the earlier code',
  'with-edits': 'Checking with your own changes',
  'with-extras': 'Checking with files that the copy lacked',
  spoiled: 'Making sure that it fails on broken code',
  opinion: "Running the second opinion's tests",
};

export const DOUBT_WORDS: Record<Doubt['why'], string> = {
  fails: 'As it was, it fails on the new code',
  lost: 'It no longer runs',
  skipped: 'It is now skipped',
  changed: 'It was changed',
  check: 'With its earlier tests and settings, this check fails on the new code',
  exit: 'It now ends the test before that is through',
  tampers: 'It is no test, and changes how tests compare their results',
  opinion: 'Another agent wrote it from the task, and it fails',
};

/** One sentence of a proof, with what it rests on. */
export interface ProofLine {
  tone: 'good' | 'info' | 'attention';
  text: string;
  /** Tests, files or commands. */
  entries: NamedTest[];
  /** The entries are files: those of the work, or the person's own. */
  files?: 'work' | 'yours';
  /** The terminals that show it. */
  jobs: number[];
}

function ofFiles(files: ProofLine['files']): (line: ProofLine) => ProofLine {
  return (line) => ({ ...line, files });
}

export function proofLines(proof: Proof): ProofLine[] {
  const { level, fixed, fixedChecks, checks, earlier, notRun, unwatched, allowed, excused, flaky, local, opinion } =
    proof;
  const line = (
    isSaid: unknown,
    tone: ProofLine['tone'],
    text: string,
    entries: (string | NamedTest)[] = [],
    ...trials: (Trial | 'work')[]
  ): ProofLine[] => {
    const jobs = trials.flatMap((trial) => proof.sessions[trial] ?? []);
    const listed = entries.map((each) => (typeof each === 'string' ? { name: each } : each));
    return isSaid ? [{ tone, text, entries: listed, jobs }] : [];
  };
  const of = (list: unknown[], noun: string, one: string, many: string): string =>
    `${countWords(list.length, noun)} ${list.length === 1 ? one : many}.`;
  const gain = (list: unknown[], noun: string): string =>
    of(list, noun, 'failed before and passes now', 'failed before and pass now');
  const without = proof.sessions['new-tests']?.length ? 'new-tests' : 'before';
  const all = `${allowed.length ? '' : 'All '}${earlier} earlier tests still pass.`;
  const others = checks.filter((command) => !fixedChecks.includes(command));
  return [
    ...line(level === 'unchanged', 'attention', 'The agent changed nothing.'),
    ...line(
      level === 'unchecked' && !checks.length && !proof.edits,
      'attention',
      proof.isLapsed
        ? 'It was checked together with work that has been taken back since. No check has run without that work.'
        : 'No check ran on this work.',
    ),
    ...line(
      proof.edits === 'needed',
      'attention',
      'The checks pass only with your own changes.',
      [],
      'work',
      'with-edits',
    ),
    ...line(fixed.length, 'good', gain(fixed, 'test'), fixed, without, 'work'),
    ...line(fixedChecks.length, 'good', gain(fixedChecks, 'check'), fixedChecks, without, 'work'),
    ...line(earlier, 'good', earlier === 1 ? '1 earlier test still passes.' : all, [], 'earlier-tests', 'work'),
    ...line(
      others.length > Number(earlier !== undefined),
      'good',
      of(others, 'check', 'passes', 'pass'),
      others,
      'work',
    ),
    ...line(proof.edits === 'pass', 'good', 'The tests that you are editing pass with it too.', [], 'with-edits'),
    ...line(
      opinion,
      'good',
      `${countWords(opinion ?? 0, 'test')} that another agent wrote from the task alone passed.`,
      [],
      'opinion',
    ),
    ...line(opinion === 0, 'attention', 'The second opinion gave no test to run.'),
    ...line(
      level === 'checked',
      'info',
      'Nothing failed before, so nothing shows that the change does what was asked.',
      [],
      without,
    ),
    ...line(
      notRun.length,
      'attention',
      of(notRun, 'changed file', 'was not run by any test', 'were not run by any test'),
      notRun,
    ).map(ofFiles('work')),
    ...line(
      unwatched.length,
      'info',
      `It is not known whether a test ran ${countWords(unwatched.length, 'changed file')}.`,
      unwatched,
    ).map(ofFiles('work')),
    ...line(
      allowed.length,
      'attention',
      `You accepted ${countWords(allowed.length, 'change')} to what is tested.`,
      allowed,
      'earlier-tests',
      'opinion',
    ),
    ...line(
      excused.length,
      'attention',
      of(excused, 'test', 'still fails, as you allowed', 'still fail, as you allowed'),
      excused,
      'work',
    ),
    ...line(
      flaky.length,
      'attention',
      `${flaky.length === 1 ? '1 test or check is' : `${flaky.length} tests or checks are`} flaky, having failed and then passed with the same files.`,
      flaky,
      'work',
    ),
    ...line(
      local.length,
      'info',
      `The checks had ${countWords(local.length, 'file')} of yours from outside the project’s history.`,
      local,
    ).map(ofFiles('yours')),
  ];
}

/** On one line, such as "Proven. 3 tests failed before and pass now." */
export function proofWords(proof: Proof): string {
  const names = ({ tone, entries }: ProofLine): string =>
    tone === 'attention' && entries.length
      ? ` (${entries.slice(0, 5).map(labelOf).join(', ')}${entries.length > 5 ? ', …' : ''})`
      : '';
  return [
    `${LEVEL_WORDS[proof.level]}.`,
    ...proofLines(proof).map((line) => `${line.text.slice(0, -1)}${names(line)}.`),
  ].join(' ');
}

export function doubtsText(list: Doubt[]): string {
  const part = (title: string, text: string | undefined): string =>
    text ? `\n  ${title}:\n${text.replace(/^/gm, '    ')}` : '';
  const each = list
    .slice(0, 60)
    .map(
      (doubt) =>
        `${labelOf(doubt)}: ${DOUBT_WORDS[doubt.why]}.${part('Before', doubt.before)}${part(doubt.before ? 'After' : 'The test', doubt.after)}${part('It says', doubt.message)}`,
    );
  return [...each, ...(list.length > each.length ? [`And ${list.length - each.length} more.`] : [])].join('\n');
}
