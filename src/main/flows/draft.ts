// For trying a draft out before it is saved.
import { posix } from 'node:path';
import type { Draft } from '../../core/builder/draft';
import { inspect } from '../../core/builder/inspect';
import type { Flow } from '../../core/flow/flow';
import type { NewTask } from '../../core/formats/tasks/append';
import { Problem } from '../../core/problem';
import { FLOWS_FOLDER } from './load';

export const EXAMPLE_TASK: NewTask = {
  title: 'Add a search box',
  text: 'People should be able to find a product by its name.',
  needs: [],
};

/** The draft as a flow in a project's folder of this name. It may still have errors. */
export function flowOfDraft(draft: Draft, name: string): Flow {
  const { outline, problems } = inspect(draft);
  if (!outline) throw new Problem(problems[0]?.message ?? 'The YAML cannot be read.');
  const folder = `${FLOWS_FOLDER}/${name}`;
  const placed = (path: string): string => {
    const whole = posix.join(folder, path);
    if (!whole.startsWith(`${folder}/`)) throw new Problem(`${path} lies outside the flow's folder.`);
    return whole;
  };
  const loops = outline.flow.loops.map((loop) => ({
    ...loop,
    promptFile: placed(loop.promptFile),
    tracker: loop.tracker && placed(loop.tracker),
    taskFile: loop.taskFile && placed(loop.taskFile),
    stages: loop.stages.map(({ produces, ...stage }) => ({
      ...stage,
      produces: produces && { ...produces, file: produces.file && placed(produces.file) },
    })),
  }));
  return { ...outline.flow, folder, loops };
}
