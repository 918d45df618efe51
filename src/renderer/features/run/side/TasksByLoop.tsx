import { type ReactNode, useMemo } from 'react';
import { taskLabel } from '../../../../core/run/activity';
import { taskCount } from '../../../../core/run/summary';
import { StatusIcon } from '../../../ui/Status';
import { VirtualList } from '../../../ui/VirtualList';
import { useRunContext } from '../context';
import { graphTasks } from '../taskLook';
import './TasksByLoop.css';

/** The tasks of a run that has several loops, each loop's under its name. */
export function TasksByLoop(): ReactNode {
  const { state, openTask } = useRunContext();
  const rows = useMemo(
    () =>
      state.spec.flow.loops.flatMap((loop) => {
        const tasks = state.tasks.filter((task) => task.loop === loop.key);
        const { settled, total } = taskCount(state, loop.key);
        const heading = { name: loop.name, count: total ? `${settled} of ${total}` : '' };
        return graphTasks(state, tasks).map((look, at) => ({ look, task: tasks[at], heading: at === 0 && heading }));
      }),
    [state],
  );
  return (
    <VirtualList label="Task list" rows={rows} rowHeight={34}>
      {({ look, task, heading }) => (
        <>
          {heading && (
            <h3 className="loop-heading caption row">
              <span className="grow truncate">{heading.name}</span>
              {heading.count}
            </h3>
          )}
          <button type="button" className="task-row row pressable" onClick={() => openTask(task?.key)}>
            <StatusIcon status={look.status} />
            <span className="grow truncate">{taskLabel(look)}</span>
            <span className="faint truncate">{look.status === 'running' ? task?.stage : look.note}</span>
          </button>
        </>
      )}
    </VirtualList>
  );
}
