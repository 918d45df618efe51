import { FileDiff, Maximize2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { taskLabel } from '../../../core/run/activity';
import { asVersion1 } from '../../../core/run/version-1-task';
import { hasWorktrees } from '../../../core/run/work';
import { IconButton } from '../../ui/Button';
import { BareSelect, optionsOf } from '../../ui/Field';
import { Empty } from '../../ui/Placeholder';
import { useRunContext } from '../run/context';
import { ChangesDialog } from './ChangesDialog';
import { awaitsApproval, TaskChanges } from './TaskChanges';

export function ChangesTab(): ReactNode {
  const { state, openedTask } = useRunContext();
  const [key, setKey] = useState(openedTask);
  const [isEnlarged, setEnlarged] = useState(false);
  const tasks = state.tasks
    .map(asVersion1)
    .filter(({ work, base, branch, changes }) => work || base || branch || changes.length > 0);
  const task =
    tasks.find((each) => each.key === key) ??
    tasks.find(awaitsApproval) ??
    tasks.find(({ status }) => status === 'running') ??
    tasks.findLast(({ changes }) => changes.length > 0) ??
    tasks[0];
  // Once it is shown, a task stays until the person picks another.
  if (task && task.key !== key) setKey(task.key);
  if (!task) {
    return (
      <Empty icon={FileDiff} title="No changes">
        {!hasWorktrees(state)
          ? 'Agents work in your folder itself, so their changes cannot be told from yours.'
          : 'They appear here as agents work.'}
      </Empty>
    );
  }
  return (
    <div className="changes-tab headed">
      <div className="row">
        <BareSelect className="grow" label="Whose changes" value={task.key} onChange={setKey}>
          {optionsOf(tasks.map((each) => [each.key, taskLabel(each)]))}
        </BareSelect>
        <IconButton label="Enlarge the changes" icon={Maximize2} onClick={() => setEnlarged(true)} />
      </div>
      {isEnlarged ? (
        <ChangesDialog task={task} onClose={() => setEnlarged(false)} />
      ) : (
        <TaskChanges key={task.key} task={task} />
      )}
    </div>
  );
}
