// What we write on a forge about a pull request.
import { cut, inertLine, inertQuote } from '../../forge/inert';
import { issueOf } from '../../forge/issue-links';
import { digestOf } from '../../forge/markers';
import type { Parts } from '../../forge/pull-body';
import { PROOF_STATUS } from '../../forge/requests';
import type { CommitStatus } from '../../forge/types';
import { bullets, paragraphs } from '../../formats/markdown';
import { proofLines, proofWords } from '../../proof/words';
import type { RunState } from '../state';
import { proofOfTask, spendOf } from '../summary';
import type { Task } from '../task';
import { costWords, countWords } from '../words';
import type { Digests, Reply } from './due';
import type { Pull } from './model';
import { proofOfPull } from './proof';
import { tasksOfPull } from './pull';
import { titleOfPull } from './standing';

/** Takes out secrets and local paths. It comes before any cut, which could leave a part of one. */
export type Cleaner = (text: string) => string;

/** In characters. With the longest template, the parts stay within the forges' limit. */
const MOST = { part: 11_000, files: 3000, issues: 6000, quote: 6000, line: 200, proof: 1000, names: 10 };

export function titleFor(state: RunState, pull: Pull, clean: Cleaner): string {
  // Gitea would take these for the mark of a draft.
  const title = clean(titleOfPull(state, pull)).replace(/^(\s*(WIP:|\[WIP\]))+/i, '');
  return inertLine(title, MOST.line) || 'Changes from Ralph Studio';
}

export function partsOf(state: RunState, pull: Pull, clean: Cleaner, files: string[] = []): Parts {
  const all = tasksOfPull(state, pull);
  const tasks = all.filter(({ mend, commits }) => !mend || commits.length > 0);
  const line = (text: string, most = MOST.line): string => inertLine(clean(text), most);
  const share = Math.min(MOST.quote, Math.max(MOST.line, Math.floor(MOST.part / tasks.length) - 2 * MOST.line));
  const quote = (text = ''): string => inertQuote(clean(text), share);
  const name = ({ title }: Task): string => `**${line(title)}**`;
  const label = (task: Task): string | false => tasks.length > 1 && name(task);

  const asked = tasks
    .filter(({ mend }) => !mend)
    .map((task) => paragraphs([name(task), task.text.trim() !== task.title && quote(task.text)]));
  const changed = tasks
    .filter(({ commits }) => commits.length > 0)
    .map((task) => {
      const commits = task.commits.slice(-MOST.names).map(({ id, subject }) => `${id.slice(0, 7)} ${line(subject)}`);
      return paragraphs([label(task), quote(task.summary), bullets(commits)]);
    });
  const proofs = tasks.map((task) => {
    const proof = proofOfTask(task);
    const grounds = (proof ? proofLines(proof) : []).flatMap(({ tone, entries }) => (tone === 'good' ? entries : []));
    const words = proof ? line(proofWords(proof), MOST.proof) : unprovenWords(task);
    return paragraphs([label(task), words, bullets(grounds.slice(0, MOST.names).map((each) => line(each.name)))]);
  });
  const paths = files.slice(0, MOST.line).map((path) => `- ${line(path)}`);
  const list = files.length && `${countWords(files.length, 'file')} changed:\n\n${cut(paths.join('\n'), MOST.files)}`;
  const closings = all.flatMap((task) => closingOf(state, task) ?? []);
  return {
    asked: fitted(asked, MOST.part),
    changed: paragraphs([fitted(changed, MOST.part), list]),
    proof: paragraphs([proofOfPull(state, pull).line, fitted(proofs, MOST.part)]),
    cost: costOf(state, all),
    issues: fitted([...new Set(closings)], MOST.issues),
  };
}

function unprovenWords({ status }: Task): string {
  if (status === 'done') return 'It has no proof.';
  return status === 'skipped' ? 'It was skipped.' : 'It is not finished, and its work is not in here.';
}

/** Only work that is in the pull request closes its issue. */
function closingOf(state: RunState, task: Task): string | undefined {
  return task.status === 'done' && task.commits.length > 0 ? issueOf(state, task)?.closes || undefined : undefined;
}

function costOf({ jobs }: RunState, tasks: Task[]): string {
  const keys = new Set(tasks.map(({ key }) => key));
  const tries = jobs.filter(({ kind, item }) => kind === 'turn' && keys.has(item));
  const spend = spendOf(tries);
  const tokens = spend.inputTokens + spend.outputTokens;
  const count = `${tries.length} ${tries.length === 1 ? 'try' : 'tries'}`;
  return `${[costWords(spend), count, tokens && countWords(tokens, 'token')].filter(Boolean).join(' · ')}.`;
}

/** Whole entries only. */
function fitted(entries: string[], most: number): string {
  let length = 0;
  const kept = entries.filter((entry) => {
    length += entry.length + 2;
    return length <= most;
  });
  return paragraphs([...kept, kept.length < entries.length && `And ${entries.length - kept.length} more.`]);
}

/** Work that is not verified never passes. It fails only if a task did, since a red mark reads as a fault. */
export function statusOf(state: RunState, pull: Pull): CommitStatus {
  const { isVerified, line } = proofOfPull(state, pull);
  const hasFailed = tasksOfPull(state, pull).some(({ status, mend }) => status === 'failed' && !mend);
  return { name: PROOF_STATUS, state: isVerified ? 'passed' : hasFailed ? 'failed' : 'pending', description: line };
}

export function digestsOf(state: RunState, pull: Pull): Digests {
  return {
    text: digestOf(JSON.stringify(partsOf(state, pull, (text) => text))),
    status: digestOf(JSON.stringify(statusOf(state, pull))),
  };
}

const SUBJECTS = { ci: 'the failed checks', conflict: 'the conflict with the base branch', remark: 'this' };

/** One answer for the replies of one round that go to the same place. */
export function answerText(state: RunState, replies: [Reply, ...Reply[]], clean: Cleaner): string {
  const [{ outcome, commit, text = '', item }] = replies;
  const subject = [...new Set(replies.map(({ cause }) => SUBJECTS[cause.kind]))].join(' and ');
  if (outcome === 'failed') return `The agent could not mend ${subject}, so nothing was pushed. It needs a person.`;
  const proof = state.tasks.find(({ key }) => key === item)?.proof;
  return paragraphs([
    commit ? `Mended ${subject} in ${commit}.` : `Nothing was changed for ${subject}.`,
    inertQuote(clean(text), MOST.quote),
    commit && proof && inertLine(clean(proofWords(proof)), MOST.proof),
  ]);
}
