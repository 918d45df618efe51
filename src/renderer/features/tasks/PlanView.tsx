import { ListPlus, Plus } from 'lucide-react';
import { type ReactNode, useMemo, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import type { TaskPreview } from '../../../core/api/models';
import { issueQueryOf } from '../../../core/formats/tasks/issues/query';
import { attempt } from '../../store/useAction';
import { Button } from '../../ui/Button';
import { Empty } from '../../ui/Placeholder';
import { type Tab, Tabs } from '../../ui/Tabs';
import { TaskGraph } from '../graph/TaskGraph';
import { BatchList } from './BatchList';
import { plannedTasks } from './plannedTasks';
import { NewTask, TaskEditor } from './TaskEditor';
import { TaskViewer } from './TaskFacts';
import type { OpenTaskFile } from './useTaskPlan';
import { WarningList } from './WarningList';

type ListTab = 'batches' | 'warnings';
/** What covers the lists: a task, by its id, or the form for a new one. */
type Opened = { id: string } | 'new' | undefined;

/** The graph, and beside it the batches, the warnings or the task that is being edited. */
export function PlanView({ plan, open }: { plan: TaskPreview; open: OpenTaskFile }): ReactNode {
  const { warnings, advice, readOnly } = plan;
  const tasks = useMemo(() => plannedTasks(plan), [plan]);
  const [opened, setOpened] = useState<Opened>(tasks.length === 0 && !advice ? 'new' : undefined);
  const [tab, setTab] = useState<ListTab>(warnings.length > 0 ? 'warnings' : 'batches');
  const opener = useRef<Element>(null);
  const addButton = useRef<HTMLButtonElement>(null);
  const task = typeof opened === 'object' ? plan.tasks.find(({ id }) => id === opened.id) : undefined;
  const isEditing = task !== undefined || opened === 'new';

  const show = (next: Opened): void => {
    opener.current = document.activeElement;
    setOpened(next);
  };
  const close = (): void => {
    flushSync(() => setOpened(undefined));
    const { current } = opener;
    (current instanceof HTMLElement && current.isConnected ? current : addButton.current)?.focus();
  };
  const select = (id: string | undefined): void => show(id === undefined ? undefined : { id });
  const relink = (kind: 'link' | 'unlink') => (id: string, needs: string) =>
    void attempt(() => open.edit({ kind, id, needs }));

  const tabs: Tab<ListTab>[] = [
    { value: 'batches', title: 'Batches', content: <BatchList tasks={tasks} onSelect={select} /> },
  ];
  if (warnings.length > 0) {
    const content = <WarningList warnings={warnings} />;
    tabs.push({ value: 'warnings', title: 'Warnings', count: warnings.length, content });
  }
  const add = !readOnly && (
    <Button ref={addButton} size="small" icon={Plus} onClick={() => show('new')}>
      Add task
    </Button>
  );

  return (
    <div className="workbench-plan">
      <section className="workbench-graph" aria-label="Graph">
        {tasks.length > 0 ? (
          <TaskGraph
            tasks={tasks}
            selected={task?.id}
            onSelect={select}
            onLink={readOnly ? undefined : relink('link')}
            onUnlink={readOnly ? undefined : relink('unlink')}
          />
        ) : (
          <Empty
            icon={ListPlus}
            title={advice && !issueQueryOf(plan.file) ? 'No tasks were found in this file' : 'No tasks yet'}
          >
            {advice ?? 'Each task that you add is saved to the file, and appears here.'}
          </Empty>
        )}
      </section>
      <div className="workbench-side">
        {/* Hidden, not removed, so that a long list keeps its place. */}
        <div className="workbench-lists" inert={isEditing}>
          <Tabs label="The plan" tabs={tabs} value={warnings.length ? tab : 'batches'} onChange={setTab} extra={add} />
        </div>
        {opened === 'new' && <NewTask plan={plan} open={open} onClose={close} />}
        {task && readOnly && <TaskViewer key={task.id} task={task} plan={plan} onClose={close} />}
        {task && !readOnly && (
          <TaskEditor
            key={task.id}
            task={task}
            plan={plan}
            open={open}
            onRenamed={(id) => setOpened({ id })}
            onClose={close}
          />
        )}
      </div>
    </div>
  );
}
