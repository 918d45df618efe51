import { ListTodo } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { findTask } from '../../../../core/run/state';
import { Empty } from '../../../ui/Placeholder';
import { FilesOfTask } from '../../files/place';
import { TaskList } from '../../graph/TaskList';
import { useRunContext } from '../context';
import { graphTasks } from '../taskLook';
import { TaskDetail } from './TaskDetail';
import { TasksByLoop } from './TasksByLoop';

export function TasksTab(): ReactNode {
  const { state, openedTask, openTask } = useRunContext();
  const { tasks } = state;
  const looks = useMemo(() => graphTasks(state, state.tasks), [state]);
  const opened = tasks.length === 1 ? tasks[0] : findTask(state, openedTask ?? '');
  if (opened)
    return (
      <FilesOfTask value={opened.key}>
        <TaskDetail key={opened.key} task={opened} />
      </FilesOfTask>
    );
  if (tasks.length === 0) return <Empty icon={ListTodo} title="No tasks" />;
  if (state.spec.flow.loops.length > 1) return <TasksByLoop />;
  return <TaskList tasks={looks} onSelect={(_id, index) => openTask(tasks[index]?.key)} />;
}
