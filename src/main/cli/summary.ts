import { proofWords } from '../../core/proof/words';
import { taskLabel } from '../../core/run/activity';
import { LEFT_OUT_WORDS } from '../../core/run/holds';
import { isUndelivered } from '../../core/run/pulls/news';
import { pullOf } from '../../core/run/pulls/pull';
import { PULL_WORDS, pullSummariesOf } from '../../core/run/pulls/standing';
import { isSandboxed } from '../../core/run/sandbox';
import type { RunState } from '../../core/run/state';
import { blockedTasks, isTaskVerified, proofOfTask, summarise } from '../../core/run/summary';
import { isSettled, PROJECT_SLOT, type Question, type Task } from '../../core/run/task';
import { costWords, countWords, dollarWords, durationWords, statusWords } from '../../core/run/words';
import { isPrivate, stillLeftOut } from '../../core/run/work';
import { documentsOf } from '../engine/views/flow-files';
import { leftOutFolder } from '../workspace/places';
import { withCommands } from './remedies';
import { indented } from './terminal';

const EVIDENCE_LINES = 20;
const YES_OR_NO = ' --answer yes (or --refuse --answer "WHY NOT")';
const HOW_TO_ANSWER: Record<Question['kind'], string> = {
  agent: ' --answer "YOUR ANSWER"',
  limit: ' --answer "WHAT TO TRY NEXT"',
  choice: ' --choose NUMBER',
  stalled: ' --answer "WHAT TO TRY NEXT"',
  approval: YES_OR_NO,
  weakened: YES_OR_NO,
  permission: YES_OR_NO,
  sandbox: YES_OR_NO,
  blocked: '',
  edits: ' --choose NUMBER',
  'left-out': ' --choose NUMBER',
  destination: ' --choose NUMBER',
  'cannot-check': '',
  failing: ' --choose NUMBER',
  flaky: ' --choose NUMBER',
  'needs-edits': ' --choose NUMBER',
  unchanged: ' --choose NUMBER',
};

/** What landed, the evidence, the cost, and what is left. */
export function closingSummary(state: RunState, runFolder: string): string {
  const run = summarise(state);
  const tokens = run.spend.inputTokens + run.spend.outputTokens;
  const figures = [
    statusWords(run),
    (run.taskFile || run.isFlow) && run.total > 0 && `${run.settled} of ${countWords(run.total, 'task')}`,
    costWords(run.spend),
    state.settings.sandbox && !isSandboxed(state) && 'not sandboxed',
    tokens > 0 && countWords(tokens, 'token'),
    durationWords(run.elapsedMs),
  ];
  const proofs = new Set(
    state.tasks.filter(isTaskVerified).flatMap((task) => task.checks.map((check) => check.command)),
  );
  const blocked = blockedTasks(state).size;
  const question = state.tasks.find((task) => task.question && task.question.kind !== 'blocked')?.question;
  return [
    figures.filter(Boolean).join(' · '),
    ...[...proofs].map((command) => `Passed: ${command}`),
    ...state.tasks
      .flatMap((task) => task.commits)
      .map(({ id, subject }) => `Landed: ${isPrivate(state) ? '' : `${id.slice(0, 7)} `}${subject}`),
    ...state.tasks.flatMap((task) => {
      const proof = proofOfTask(task);
      return proof ? `${state.tasks.length > 1 ? `${taskLabel(task)}: ` : ''}${proofWords(proof)}` : [];
    }),
    ...state.tasks.flatMap((task) => leftOutLines(task, runFolder)),
    run.awaitsAdding &&
      `The work is ${isPrivate(state) ? 'kept apart' : `on the branch ${state.spec.branch}`}. To add it to your project: ralph-studio resume ${run.id} --deliver merge`,
    ...pullLines(state),
    !run.resumable &&
      run.pulls?.some((pull) => isUndelivered(state, pull)) &&
      `Nothing is lost. To send the work: ralph-studio resume ${run.id}`,
    ...documentsOf(state).map(({ path }) => `Written: ${path}`),
    ...state.tasks.flatMap((task) => whatIsLeft(task, isPrivate(state))),
    blocked > 0 && `${countWords(blocked, 'task')} cannot start until that is done.`,
    run.overBudget && `The run's budget of ${dollarWords(state.settings.runBudgetUsd)} is used up.`,
    run.resumable &&
      `To go on: ralph-studio resume ${run.id}${run.overBudget ? ' --run-budget DOLLARS' : ''}${question ? HOW_TO_ANSWER[question.kind] : ''}`,
  ]
    .filter(Boolean)
    .join('\n');
}

export function pullLines(state: RunState): string[] {
  return pullSummariesOf(state).map(({ branch, title, url, standing }) => {
    const { trouble } = pullOf(state, branch);
    const why = standing === trouble?.kind ? ` ${trouble.message}` : '';
    return `Pull request "${title}" (${url ?? `on the branch ${branch}`}): ${PULL_WORDS[standing]}.${why}`;
  });
}

function leftOutLines(task: Task, runFolder: string): string[] {
  const lines = stillLeftOut(task).map(({ path, why }) => `Left out, because ${LEFT_OUT_WORDS[why]}: ${path}`);
  const shown = task.question?.kind === 'left-out' ? [] : lines.slice(0, EVIDENCE_LINES);
  return lines.length ? [...shown, `What was left out is kept in ${leftOutFolder({ runFolder, task })}`] : [];
}

function whatIsLeft(task: Task, hasNoBranches: boolean): string[] {
  const problem = task.question?.text ?? task.trouble;
  const output = task.question ? task.question.output : task.evidence?.output;
  const lines =
    problem && (task.question || task.withdrawn || !isSettled(task))
      ? [`${taskLabel(task)}: ${withCommands(problem)}`]
      : [];
  const all = output?.split('\n') ?? [];
  // Which tests failed, or were changed, is at the top. In any other output the end says most.
  const shown = task.question?.doubts
    ? all
    : /^Failed: /m.test(output ?? '')
      ? all.slice(0, EVIDENCE_LINES)
      : all.slice(-EVIDENCE_LINES);
  if (lines.length && output) lines.push(indented(shown.join('\n')));
  const { document, options = [] } = task.question ?? {};
  if (document) lines.push(indented(document.text));
  lines.push(
    ...options.map(({ title, text, tradeoffs }, at) =>
      indented(`${at + 1}. ${title}\n${text}${tradeoffs && `\nTrade-offs: ${tradeoffs}`}`),
    ),
  );
  if (task.branch)
    lines.push(
      `The unlanded work of "${task.title}" is ${hasNoBranches ? 'kept with the run' : `on the branch ${task.branch}`}`,
    );
  if (task.slot === PROJECT_SLOT && !task.question)
    lines.push('Any changes made so far are in the project folder, uncommitted.');
  return lines;
}
