import { labelOf } from '../proof/proof';
import { LEVEL_WORDS, proofLines } from '../proof/words';
import { type Item, isSettled, type RunState } from '../run/state';
import { isItemVerified, spendOf, summarise } from '../run/summary';
import { costWords, countWords, durationWords, statusWords } from '../run/words';
import { branchWithWork } from '../run/work';
import { bullets, fenced, paragraphs } from './markdown';
import { withoutControls } from './text';

const OUTPUT_LINES = 20;

/** What a run landed and the evidence for it, as Markdown. */
export function reportOf(state: RunState): string {
  const { spec, items, sessions } = state;
  const summary = summarise(state);
  const turns = sessions.filter(({ kind }) => kind === 'turn');
  const landed = items.filter((item) => item.commits.length > 0);
  const others = items.filter((item) => item.status === 'done' && !item.mark && item.commits.length === 0);
  const left = items.filter((item) => !isSettled(item) || item.branch);
  const facts = {
    Outcome: summary.undone ? 'Undone: what landed was reverted' : statusWords(summary),
    Started: `${new Date(state.startedAt).toISOString().slice(0, 16).replace('T', ' ')} UTC`,
    Time: durationWords(state.elapsedMs),
    Cost: costWords(summary.spend),
    Tasks: summary.total ? `${summary.settled} of ${summary.total}` : undefined,
    Agents: [...new Set(turns.map(({ label }) => label))].join(', '),
    Branch: branchWithWork(state) ?? (spec.repository?.gitDir ? undefined : spec.repository?.branch),
    'Branched from': summary.branchedFrom,
  };
  const blocks = [
    `# ${plain(spec.title)}`,
    bullets(Object.entries(facts).flatMap(([name, value]) => (value ? `**${name}:** ${plain(value)}` : []))),
    '## What landed',
    ...(landed.length ? landed.flatMap((item) => account(state, item)) : ['Nothing was committed.']),
    ...section(
      'Done without a commit',
      others.flatMap((item) => account(state, item)),
    ),
    ...section('What is left', [bullets(left.map(leftWords))]),
    ...section('Warnings', [bullets([...new Set([...spec.notices, ...state.warnings])].map(plain))]),
  ];
  return `${paragraphs(blocks)}\n`;
}

function account({ sessions }: RunState, item: Item): string[] {
  const own = sessions.filter((session) => session.item === item.key);
  const failures = own.filter(({ kind, status, trial }) => kind === 'check' && !trial && status === 'failed').length;
  const effort = [
    countWords(own.filter(({ kind }) => kind === 'turn').length, 'turn'),
    failures > 0 && `${countWords(failures, 'failed check')} on the way`,
    costWords(spendOf(own)),
    item.stat,
  ];
  return [
    `### ${plain(item.title)}`,
    item.summary ? `The agent says: ${plain(item.summary)}` : '',
    bullets(item.commits.map(({ id, subject }) => plain(`${id.slice(0, 7)} ${subject}`))),
    plain(effort.filter(Boolean).join(' · ')),
    item.proof
      ? `**${LEVEL_WORDS[item.proof.level]}**`
      : isItemVerified(item)
        ? '**Verified.** These checks ran on the final work:'
        : '**Not verified** by checks.',
    bullets(
      (item.proof ? proofLines(item.proof) : []).map(({ text, entries }) =>
        [plain(text), bullets(entries.map((each) => plain(labelOf(each))))].filter(Boolean).join('\n'),
      ),
    ),
    ...item.checks.flatMap(({ name, command, exitCode, output }) => [
      `${plain(name)}: ${exitCode === undefined ? 'timed out' : `exit code ${exitCode}`}`,
      fenced(
        withoutControls([`$ ${command}`, ...output.trimEnd().split('\n').slice(-OUTPUT_LINES)].join('\n').trimEnd()),
        'text',
      ),
    ]),
  ];
}

function leftWords({ title, trouble, question, branch }: Item): string {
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
