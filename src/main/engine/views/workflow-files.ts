// The views that Ralph Workflow's users know: the plan, the review's issues, and the checkpoints.

import { stageOf } from '../../../core/flow/flow';
import { WORKFLOW_PATHS } from '../../../core/flow/view-paths';
import { bullets, paragraphs } from '../../../core/formats/markdown';
import { entriesOf } from '../../../core/formats/outline';
import { commitXml, issuesXml, planXml } from '../../../core/formats/workflow-xml';
import { commitMessageOf } from '../../../core/run/accounts';
import { checkpointsOf } from '../../../core/run/checkpoints';
import { latestDocument } from '../../../core/run/documents';
import type { RunState } from '../../../core/run/state';
import type { Task } from '../../../core/run/task';

const CHECKPOINT_VERSION = 1;

type File = [path: string, text: string];

/** These views describe one change: that of the task that was last at work. */
export function currentTask({ tasks, jobs, positions }: RunState): Task | undefined {
  return tasks[positions.get(jobs.at(-1)?.item ?? '') ?? 0];
}

export function workflowFilesOf(state: RunState): File[] {
  const task = currentTask(state);
  const writers = { plan: planFiles, issues: issueFiles, checkpoints: checkpointFiles };
  return Object.entries(writers).flatMap(([view, write]) =>
    task && state.spec.flow.views.some((each) => each === view) ? write(state, task) : [],
  );
}

export function logFolder({ startedAt }: RunState): string {
  const local = new Date(startedAt - new Date(startedAt).getTimezoneOffset() * 60_000);
  return `${WORKFLOW_PATHS.logs[0]}/run-${local.toISOString().slice(0, 10)}`;
}

function planFiles(_: RunState, task: Task): File[] {
  const [markdown, xml] = WORKFLOW_PATHS.plan;
  const plan = latestDocument(task)?.text;
  return plan === undefined
    ? []
    : [
        [markdown, `${plan}\n`],
        [xml, planXml(plan)],
      ];
}

function issueFiles(state: RunState, task: Task): File[] {
  const [markdown, xml] = WORKFLOW_PATHS.issues;
  const reviews = state.jobs.flatMap(({ item: key, stage, result }) =>
    key === task.key &&
    stageOf(state.spec.flow, { loop: task.loop, stage }).role === 'reviewer' &&
    (result?.status === 'done' || result?.status === 'fail')
      ? {
          summary: result.summary ?? '',
          issues: result.status === 'fail' ? entriesOf(result.findings ?? result.summary ?? '') : [],
        }
      : [],
  );
  const last = reviews.at(-1);
  const sections = reviews.map(
    ({ issues }, at) => `## Review ${at + 1}\n\n${bullets(issues) || 'No issues were found.'}`,
  );
  return last
    ? [
        [markdown, `${paragraphs(['# Issues', ...sections.reverse()])}\n`],
        [xml, issuesXml(last.issues, last.summary)],
      ]
    : [];
}

function checkpointFiles(state: RunState, task: Task): File[] {
  const [json, xml] = WORKFLOW_PATHS.checkpoints;
  const history = checkpointsOf(state).map(({ name, at }) => ({ name, at: new Date(at).toISOString() }));
  const { id: run, flow } = state.spec;
  const progress = {
    version: CHECKPOINT_VERSION,
    run,
    status: state.status,
    stage: task.stage,
    checkpoint: history.at(-1)?.name ?? null,
    history,
  };
  const isReady = stageOf(flow, task).commit && task.notes.at(-1)?.stage === task.stage;
  const message: File[] = isReady ? [[xml, commitXml(commitMessageOf(state, task))]] : [];
  return [[json, `${JSON.stringify(progress, null, 2)}\n`], ...message];
}
