import { type ReactNode, useMemo } from 'react';
import { itemLabel } from '../../../../core/run/activity';
import { taskCount } from '../../../../core/run/summary';
import { StatusIcon } from '../../../ui/Status';
import { VirtualList } from '../../../ui/VirtualList';
import { useRunContext } from '../context';
import { graphTasks } from '../itemLook';
import './TasksByLoop.css';

/** The items of a run that has several loops, each loop's under its name. */
export function TasksByLoop(): ReactNode {
  const { state, openItem } = useRunContext();
  const rows = useMemo(
    () =>
      state.spec.flow.loops.flatMap((loop) => {
        const items = state.items.filter((item) => item.loop === loop.key);
        const { settled, total } = taskCount(state, loop.key);
        const heading = { name: loop.name, count: total ? `${settled} of ${total}` : '' };
        return graphTasks(state, items).map((task, at) => ({ task, item: items[at], heading: at === 0 && heading }));
      }),
    [state],
  );
  return (
    <VirtualList label="Task list" rows={rows} rowHeight={34}>
      {({ task, item, heading }) => (
        <>
          {heading && (
            <h3 className="loop-heading caption row">
              <span className="grow truncate">{heading.name}</span>
              {heading.count}
            </h3>
          )}
          <button type="button" className="task-row" onClick={() => openItem(item?.key)}>
            <StatusIcon status={task.status} />
            <span className="grow truncate">{itemLabel(task)}</span>
            <span className="faint truncate">{task.status === 'running' ? item?.stage : task.note}</span>
          </button>
        </>
      )}
    </VirtualList>
  );
}
