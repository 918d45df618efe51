import { type Stage, stageOf } from '../../../core/flow/flow';
import { uncheckedFlow } from '../../../core/flow/resolve';
import { flowFileSchema } from '../../../core/flow/schema';
import { readYaml } from '../../../core/formats/yaml';
import { LIMITS } from '../../../core/limits';
import type { RunState } from '../../../core/run/state';
import type { Task } from '../../../core/run/task';
import { attempt } from '../../system/attempt';
import { inside, readText } from '../../system/files';

/**
 * The state as it would be if the run had begun with the prompts that the task's stage has now. Nothing else is taken
 * from the file, which an agent can write too.
 */
export function withEditedPrompts(state: RunState, task: Task): RunState {
  const { project, flow } = state.spec;
  // If the file is gone, half edited or of another shape, the run goes on with the prompts that it began with.
  const edited = flow.folder && attempt(() => stageOnDisk(project, `${flow.folder}/ralphflow.yaml`, task));
  if (!edited) return state;
  const prompts = Object.fromEntries(Object.entries(edited).filter(([key]) => /prompt$/i.test(key)));
  const current = stageOf(flow, task);
  const loops = flow.loops.map((loop) => ({
    ...loop,
    stages: loop.stages.map((stage) => (stage === current ? { ...stage, ...prompts } : stage)),
  }));
  return { ...state, spec: { ...state.spec, flow: { ...flow, loops } } };
}

function stageOnDisk(project: string, config: string, task: Task): Stage {
  const file = readYaml(config, readText(inside(project, config), LIMITS.configBytes), flowFileSchema);
  return stageOf(uncheckedFlow(file, { readPrompt: () => '' }), task);
}
