import { loopOf } from '../../core/flow/flow';
import { appendTasks } from '../../core/formats/tasks';
import { deliveriesOf } from '../../core/run/deliveries';
import type { Outcome } from '../../core/run/events';
import type { StepContext } from './context';
import { taskTextOrNone, writeTaskText } from './task-file';

/** Adds a finished task's output to the task files that receive it. The run learns of it by reading those. */
export async function deliver(context: StepContext): Promise<Outcome> {
  const { state, task } = context;
  if (state.spec.branchedFrom) return deliverDirectly(context);
  const { project, flow } = state.spec;
  const items = deliveriesOf(flow, task).flatMap(({ loop, file, tasks }) => {
    const receiver = loop === undefined ? undefined : loopOf(flow, loop);
    const name = receiver?.taskFile ?? file ?? '';
    const { text, ids } = appendTasks(name, taskTextOrNone(project, name), tasks, receiver?.idPrefix ?? 'TASK');
    writeTaskText(project, name, text);
    return loop === undefined ? [] : ids.map((id) => ({ loop, id }));
  });
  return { type: 'delivered', items };
}

/** A branched run has no task files of its own, and leaves those of the project alone. */
function deliverDirectly({ state, task, record }: StepContext): Outcome {
  const { flow } = state.spec;
  const delivered = deliveriesOf(flow, task).flatMap(({ loop, tasks }, batch) => {
    if (loop === undefined) return [];
    const idOf = (position: number): string => `${task.id}.${task.loop}.${batch + 1}.${position + 1}`;
    const items = tasks.map(({ title, text, needs }, position) => ({
      id: idOf(position),
      title,
      text,
      needs: needs.map(idOf),
    }));
    record({ type: 'items-listed', loop, items, removed: [] });
    return items.map(({ id }) => ({ loop, id }));
  });
  return { type: 'delivered', items: delivered };
}
