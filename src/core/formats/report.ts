import { labelOf } from '../proof/proof';
import { LEVEL_WORDS, proofLines } from '../proof/words';
import type { RunState } from '../run/state';
import { isTaskVerified, spendOf, summarise } from '../run/summary';
import { isSettled, type Task } from '../run/task';
import { costWords, countWords, durationWords, statusWords } from '../run/words';
import { branchWithWork } from '../run/work';
import { bullets, fenced, paragraphs } from './markdown';
import { withoutControls } from './text';

const OUTPUT_LINES = 20;

/** What a run landed and the evidence for it, as Markdown. */
export function reportOf(state: RunState): string {
  const { spec, tasks, jobs } = state;
  const summary = summarise(state);
  const tries = jobs.filter(({ kind }) => kind === 'turn');
  const landed = tasks.filter((task) => task.commits.length > 0);
  const others = tasks.filter((task) => task.status === 'done' && !task.mark && task.commits.length === 0);
  const left = tasks.filter((task) => !isSettled(task) || task.branch);
  const facts = {
    Outcome: summary.undone ? 'Undone: what landed was reverted' : statusWords(summary),
    Started: `${new Date(state.startedAt).toISOString().slice(0, 16).replace('T', ' ')} UTC`,
    Time: durationWords(state.elapsedMs),
    Cost: costWords(summary.spend),
    Tasks: summary.total ? `${summary.settled} of ${summary.total}` : undefined,
    Agents: [...new Set(tries.map(({ label }) => label))].join(', '),
    Branch: branchWithWork(state) ?? (spec.repository?.gitDir ? undefined : spec.repository?.branch),
    'Branched from': summary.branchedFrom,
  };
  const blocks = [
    `# ${plain(spec.title)}`,
    bullets(Object.entries(facts).flatMap(([name, value]) => (value ? `**${name}:** ${plain(value)}` : []))),
    '## What landed',
    ...(landed.length ? landed.flatMap((task) => account(state, task)) : ['Nothing was committed.']),
    ...section(
      'Done without a commit',
      others.flatMap((task) => account(state, task)),
    ),
    ...section('What is left', [bullets(left.map(leftWords))]),
    ...section('Warnings', [bullets([...new Set([...spec.notices, ...state.warnings])].map(plain))]),
  ];
  return `${paragraphs(blocks)}\n`;
}

function account({ jobs }: RunState, task: Task): string[] {
  const own = jobs.filter((job) => job.item === task.key);
  const failures = own.filter(({ kind, status, trial }) => kind === 'check' && !trial && status === 'failed').length;
  const effort = [
    countWords(own.filter(({ kind }) => kind === 'turn').length, 'turn'),
    failures > 0 && `${countWords(failures, 'failed check')} on the way`,
    costWords(spendOf(own)),
    task.stat,
  ];
  return [
    `### ${plain(task.title)}`,
    task.summary ? `The agent says: ${plain(task.summary)}` : '',
    bullets(task.commits.map(({ id, subject }) => plain(`${id.slice(0, 7)} ${subject}`))),
    plain(effort.filter(Boolean).join(' · ')),
    task.proof
      ? `**${LEVEL_WORDS[task.proof.level]}**`
      : isTaskVerified(task)
        ? '**Verified.** These checks ran on the final work:'
        : '**Not verified** by checks.',
    bullets(
      (task.proof ? proofLines(task.proof) : []).map(({ text, entries }) =>
        [plain(text), bullets(entries.map((each) => plain(labelOf(each))))].filter(Boolean).join('\n'),
      ),
    ),
    ...task.checks.flatMap(({ name, command, exitCode, output }) => [
      `${plain(name)}: ${exitCode === undefined ? 'timed out' : `exit code ${exitCode}`}`,
      fenced(
        withoutControls([`$ ${command}`, ...output.trimEnd().split('\n').slice(-OUTPUT_LINES)].join('\n').trimEnd()),
        'text',
      ),
    ]),
  ];
}

function leftWords({ title, trouble, question, branch }: Task): string {
  const why = trouble ?? question?.text;
  return plain(`${title}${why ? `: ${why}` : ''}${branch ? ` (its work is on the branch ${branch})` : ''}`);
}

function section(title: string, blocks: string[]): string[] {
  return blocks.some(Boolean) ? [`## ${title}`, ...blocks] : [];
}

/** One line that holds no markup. */
function plain(text: string): string {
  return text
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .replace(/[\\`*_[\]<>&~|#]|^[-+]/g, '\\$&');
}
