import type { Proof } from '../proof/proof';
import { proofLines } from '../proof/words';
import { isSandboxed, sandboxNotice } from './sandbox';
import { hasPassed, type RunState } from './state';
import { blockedItems, proofOfItem, summarise, toolsOf } from './summary';
import { branchWithWork, stillLeftOut } from './work';

const PROGRESS_VERSION = 1;

/** A run as other programs read it: `.ralph/progress.json`, and the output of `--json`. */
export function progressOf(state: RunState): object {
  const { id, status, verified, taskFile, spend, startedAt, elapsedMs } = summarise(state);
  const turns = new Map(state.items.map((item) => [item.key, [] as RunState['sessions']]));
  for (const session of state.sessions) if (session.kind === 'turn') turns.get(session.item)?.push(session);
  const blocked = blockedItems(state);
  return {
    version: PROGRESS_VERSION,
    run: id,
    file: taskFile,
    status,
    verified,
    sandboxed: isSandboxed(state),
    branch: branchWithWork(state),
    costUsd: spend.costUsd ?? null,
    costEstimated: spend.estimated,
    inputTokens: spend.inputTokens,
    outputTokens: spend.outputTokens,
    startedAt: new Date(startedAt).toISOString(),
    elapsedMs,
    failingBefore: state.baseline?.failing.map(({ name }) => name),
    notices: [...state.spec.notices, ...[sandboxNotice(state.settings) ?? []].flat(), ...state.warnings],
    tasks: state.items.map((item) => ({
      id: item.id,
      loop: state.spec.flow.folder && item.loop,
      title: item.title,
      status: item.status === 'waiting' ? 'running' : item.status,
      blocked: blocked.has(item.key) || undefined,
      turns: turns.get(item.key)?.length,
      tools: toolsOf(turns.get(item.key) ?? []),
      reflection: item.summary,
      checks: item.checks.map((check) => ({ name: check.name, command: check.command, passed: hasPassed(check) })),
      proof: proofJson(proofOfItem(item)),
      commits: item.commits,
      changes: item.stat,
      uncommitted: item.left?.length ? item.left : undefined,
      leftOut: item.leftOut.length ? stillLeftOut(item) : undefined,
      branch: item.branch,
      question: item.question?.text,
      options: item.question?.options?.map(({ title, text, tradeoffs }) => ({ title, text, tradeoffs })),
      document: item.question?.document,
      tests: item.question?.doubts,
      reason: item.question?.reason,
      error: item.trouble,
    })),
  };
}

function proofJson(proof: Proof | undefined): object | undefined {
  if (!proof) return undefined;
  const { level, commit = null, fixed, notRun, flaky, earlier, allowed, excused } = proof;
  const text = proofLines(proof)
    .map((line) => line.text)
    .join(' ');
  return { level, commit, fixed: fixed.map(({ name }) => name), notRun, flaky, earlier, allowed, excused, text };
}
