import type { Proof } from '../proof/proof';
import { proofLines } from '../proof/words';
import { findPull, pullOf, tasksOfPull } from './pulls/pull';
import { pullSummariesOf } from './pulls/standing';
import { isSandboxed, sandboxNotice } from './sandbox';
import type { RunState } from './state';
import { blockedTasks, proofOfTask, summarise, toolsOf } from './summary';
import { hasPassed } from './task';
import { asVersion1 } from './version-1-task';
import { branchWithWork, stillLeftOut } from './work';

const PROGRESS_VERSION = 1;

/** A run as other programs read it: `.ralph/progress.json`, and the output of `--json`. */
export function progressOf(state: RunState): object {
  const { id, status, verified, taskFile, spend, startedAt, elapsedMs, pulls } = summarise(state);
  const tries = new Map(state.tasks.map((task) => [task.key, [] as RunState['jobs']]));
  for (const job of state.jobs) if (job.kind === 'turn') tries.get(job.item)?.push(job);
  const blocked = blockedTasks(state);
  return {
    version: PROGRESS_VERSION,
    run: id,
    file: taskFile,
    status,
    verified,
    sandboxed: isSandboxed(state),
    branch: branchWithWork(state),
    pullRequest: pulls?.find(({ url }) => url)?.url,
    pullRequests: pullsJson(state),
    costUsd: spend.costUsd ?? null,
    costEstimated: spend.estimated,
    inputTokens: spend.inputTokens,
    outputTokens: spend.outputTokens,
    startedAt: new Date(startedAt).toISOString(),
    elapsedMs,
    failingBefore: state.baseline?.failing.map(({ name }) => name),
    notices: [...state.spec.notices, ...[sandboxNotice(state.settings) ?? []].flat(), ...state.warnings],
    tasks: state.tasks.map((task) => ({
      id: task.id,
      loop: state.spec.flow.folder && task.loop,
      title: task.title,
      issue: task.issue?.url,
      status: task.status === 'waiting' ? 'running' : task.status,
      review: task.review,
      blocked: blocked.has(task.key) || undefined,
      turns: tries.get(task.key)?.length,
      tools: toolsOf(tries.get(task.key) ?? []),
      reflection: task.summary,
      checks: task.checks.map((check) => ({ name: check.name, command: check.command, passed: hasPassed(check) })),
      proof: proofJson(proofOfTask(task)),
      commits: task.commits,
      changes: task.stat,
      uncommitted: asVersion1(task).left?.length ? asVersion1(task).left : undefined,
      leftOut: task.leftOut.length ? stillLeftOut(task) : undefined,
      branch: task.branch,
      pullRequest: findPull(state, task.pull)?.url,
      question: task.question?.text,
      options: task.question?.options?.map(({ title, text, tradeoffs }) => ({ title, text, tradeoffs })),
      document: task.question?.document,
      tests: task.question?.doubts,
      reason: task.question?.reason,
      error: task.trouble,
    })),
  };
}

export function pullsJson(state: RunState): object[] | undefined {
  const pulls = pullSummariesOf(state).map(({ branch, title, number, url, standing }) => {
    const pull = pullOf(state, branch);
    const tasks = tasksOfPull(state, pull).map((task) => task.id);
    const { isDraft: draft, tip: commit, trouble } = pull;
    return { url, number, branch, title, state: standing, draft, commit, tasks, error: trouble?.message };
  });
  return pulls.length ? pulls : undefined;
}

function proofJson(proof: Proof | undefined): object | undefined {
  if (!proof) return undefined;
  const { level, commit = null, fixed, notRun, flaky, earlier, allowed, excused } = proof;
  const text = proofLines(proof)
    .map((line) => line.text)
    .join(' ');
  return { level, commit, fixed: fixed.map(({ name }) => name), notRun, flaky, earlier, allowed, excused, text };
}
