import { ListChecks } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { leastProvenFirst } from '../../../core/run/review';
import type { Task } from '../../../core/run/task';
import { hasWorktrees } from '../../../core/run/work';
import { Few } from '../../ui/Few';
import { Empty } from '../../ui/Placeholder';
import { type Tab, Tabs } from '../../ui/Tabs';
import { FilesOfTask } from '../files/place';
import { RunContext, type RunContextValue, useRunContext } from '../run/context';
import { Documents } from '../run/side/Documents';
import { AskForChanges } from './AskForChanges';
import { Outcome } from './Outcome';
import { TaskCard } from './TaskCard';
import { WholeRun } from './WholeRun';
import './Review.css';

const OPEN_AT_FIRST = 3;
const SHOWN_AT_FIRST = 30;

type ReviewTab = 'tasks' | 'whole';

interface ReviewProps {
  /** Goes to the terminals. */
  onLeave: () => void;
  /** More controls for the toolbar. */
  tools?: ReactNode;
}

/** What a halted run came to, for the person to judge. */
export function Review({ onLeave, tools }: ReviewProps): ReactNode {
  const outer = useRunContext();
  const { state, isReadOnly } = outer;
  const [tab, setTab] = useState<ReviewTab>('tasks');
  const context: RunContextValue = {
    ...outer,
    openJob: (id) => {
      onLeave();
      outer.openJob(id);
    },
    openTask: (key) => {
      onLeave();
      outer.openTask(key);
    },
  };
  const page = (content: ReactNode): ReactNode => (
    <div className="review-page stack">
      <Outcome />
      {content}
    </div>
  );
  const tabs: Tab<ReviewTab>[] = [
    { value: 'tasks', title: 'Task by task', content: page(<TaskCards />) },
    { value: 'whole', title: 'All changes', content: page(<WholeRun />) },
  ];
  const finished = state.tasks.filter(({ status, mark }) => status === 'done' && !mark);
  const kept = finished.filter(({ review }) => review === 'kept').length;
  const toolbar = (
    <>
      {kept > 0 && (
        <span className="faint">
          {kept} of {finished.length} kept
        </span>
      )}
      {tools}
      {!isReadOnly && <AskForChanges />}
    </>
  );
  return (
    <RunContext value={context}>
      <section className="review card" aria-label="Review">
        <Tabs label="What to review" tabs={tabs} value={tab} onChange={setTab} extra={toolbar} />
      </section>
    </RunContext>
  );
}

function TaskCards(): ReactNode {
  const { state, isReadOnly } = useRunContext();
  const { tasks } = state;
  // The order is that of the first look, so that no card moves away from under a decision about it.
  const [places] = useState(() => new Map(leastProvenFirst(tasks).map(({ key }, at) => [key, at])));
  const ordered = useMemo(() => {
    // A mend comes unasked, so it goes below what is being read.
    const placeOf = ({ key, mend }: Task): number => (mend ? places.size : (places.get(key) ?? -1));
    return tasks.toSorted((a, b) => placeOf(a) - placeOf(b));
  }, [tasks, places]);
  const open = ordered.filter(({ review, mark }) => review !== 'kept' && !mark).slice(0, OPEN_AT_FIRST);
  if (tasks.length === 0) return <Empty icon={ListChecks} title="This run had no tasks" />;
  return (
    <>
      <p className="faint">
        {tasks.length > 1 && 'The least proven come first. '}
        {!isReadOnly && hasWorktrees(state) && "Click a line's number to comment on it."}
      </p>
      <Few rows={ordered} first={SHOWN_AT_FIRST}>
        {(task) => (
          <FilesOfTask key={task.key} value={task.key}>
            <TaskCard task={task} startsOpen={tasks.length === 1 || open.includes(task)} />
          </FilesOfTask>
        )}
      </Few>
      <Documents />
    </>
  );
}
