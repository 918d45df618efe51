import { posix } from 'node:path';
import type { PreviewInput, PromptPreview } from '../../core/api/prompts';
import { type Loop, loopOf, stageOf } from '../../core/flow/flow';
import { judgeAll } from '../../core/run/judge';
import type { RunSpec, TaskSpec } from '../../core/run/spec';
import { taskOf } from '../../core/run/state';
import { type Task, taskKey } from '../../core/run/task';
import { ownTasks } from '../../core/run/task-list';
import { readLinkedFile } from '../engine/linked-file';
import { buildPrompt } from '../engine/prompts/prompt';
import { readSkills } from '../engine/prompts/skills';
import { readLoopTasks, taskSpecOf } from '../engine/task-file';
import { projectHome, readProject } from '../projects/project';
import { bareSpec, withSandbox } from '../runs/settings';
import type { Environment } from '../system/environment';
import { privateRepository } from '../workspace/private-repository';
import { EXAMPLE_TASK, flowOfDraft } from './draft';

const TASKS_OFFERED = 200;
const EXAMPLE_FAILURE = { reason: 'Tests failed', output: '(what the failed try printed)' };

export async function previewPrompt(home: string, env: Environment, input: PreviewInput): Promise<PromptPreview> {
  const { project, draft, visit } = input;
  const flow = flowOfDraft(draft, draft.name || 'flow');
  const [loop, stage] = [loopOf(flow, input.loop), stageOf(flow, input)];
  const { repository, detectedChecks } = await readProject(home, project, env);
  const spec: RunSpec = {
    ...bareSpec(project, flow, detectedChecks),
    id: 'preview',
    repository: repository ?? privateRepository(projectHome(home, project), project),
  };

  const tasks = tasksOf(spec, loop, input).slice(0, TASKS_OFFERED);
  const { id = '' } = tasks.find((each) => each.id === input.item) ?? tasks[0] ?? {};
  const { state } = judgeAll(
    [
      { type: 'run-started', spec, settings: await withSandbox(home, spec, env) },
      { type: 'items-listed', loop: loop.key, items: tasks, removed: [] },
    ],
    0,
  );
  const task: Task = {
    ...taskOf(state, taskKey(loop.key, id)),
    stage: stage.name,
    tries: { [stage.name]: visit },
    evidence: visit > 1 ? EXAMPLE_FAILURE : undefined,
  };
  const prompt = buildPrompt(state, task, {
    written: loop.prompt,
    linked: task.file && readLinkedFile(project, loop.taskFile ?? '', task.file),
    skills: stage.skills ? readSkills(project).skills : [],
    diff: '(what the task has changed by then)',
    resultPath: 'SESSION/result.json',
    isInteractive: stage.interactive,
  });
  return { prompt, item: id, items: tasks.map((each) => ({ id: each.id, title: each.title })) };
}

function tasksOf(spec: RunSpec, loop: Loop, { draft }: PreviewInput): TaskSpec[] {
  if (!loop.taskFile) return ownTasks(loop, 1, loop.fedBy.length ? '' : EXAMPLE_TASK.text);
  // Until the draft is saved, a loop that has moved still has its files in its old folder.
  const { origin } = draft.loops[loop.key] ?? {};
  const taskFile = origin && posix.join(spec.flow.folder ?? '', origin, posix.basename(loop.taskFile));
  const read = (file?: string): TaskSpec[] =>
    file ? readLoopTasks(spec, { ...loop, taskFile: file }).map(taskSpecOf) : [];
  const own = draft.kind === 'flow' ? [taskFile, loop.taskFile].map(read).find((each) => each.length) : undefined;
  return own ?? [{ ...EXAMPLE_TASK, id: `${loop.idPrefix}-1`, title: `${EXAMPLE_TASK.title} (an example)`, needs: [] }];
}
