import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Loop } from '../../../core/flow/flow';
import type { ListedTask } from '../../../core/formats/tasks/types';
import { LIMITS } from '../../../core/limits';
import { api } from '../../store/api';
import { useDraft } from '../../store/drafts';
import { attempt, useAction } from '../../store/useAction';
import { Button, IconButton } from '../../ui/Button';
import { Few } from '../../ui/Few';
import { TextArea } from '../../ui/Field';
import { Notice } from '../../ui/Notice';
import { STATUSES, StatusIcon } from '../../ui/Status';
import { toast } from '../../ui/Toasts';
import { addTyped, inputKey } from './inputs';
import type { FlowProps } from './useFlow';

/** Where the person says, in their own words, what a loop is to work on. */
export function LoopInput({ project, detail, loop }: FlowProps & { loop: Loop }): ReactNode {
  const ref = { project, flow: detail.name };
  const { key, taskFile } = loop;
  const { tasks = [], problem } = detail.items[key] ?? {};
  const [typed, setTyped] = useDraft(inputKey(ref, key), '');
  const add = useAction(() => addTyped(ref, key));
  const canAdd = taskFile !== undefined && typed.trim() !== '' && !add.busy;

  const remove = async (file: string, { id, title, text }: ListedTask): Promise<void> => {
    await api.tasks.edit({ project, file, edit: { kind: 'remove', id } });
    const act = (): unknown => attempt(() => api.flows.addItem({ ...ref, loop: key, title, text }));
    toast(`${id} was removed.`, 'info', { label: 'Undo', act });
  };

  return (
    <section className="loop-input card rows" aria-label={`Input of ${loop.name}`}>
      <div className="stack">
        <TextArea
          label={loop.input ?? `What should ${loop.name} work on?`}
          maxLength={LIMITS.promptBytes}
          value={typed}
          onChange={setTyped}
          onKeyDown={({ key: pressed, ctrlKey, metaKey }) =>
            pressed === 'Enter' && (ctrlKey || metaKey) && canAdd && add.run()
          }
        />
        {taskFile && (
          <div className="row">
            <span className="faint grow">
              Add as many as you like. Running the flow also takes what is still in the box.
            </span>
            <Button icon={Plus} busy={add.busy} disabled={!canAdd} onClick={() => add.run()}>
              Add
            </Button>
          </div>
        )}
        {problem && <Notice tone="bad">{problem}</Notice>}
      </div>
      <Few rows={tasks.toReversed()}>
        {(task) => (
          <div key={task.id} className="row" title={task.text}>
            <StatusIcon status={task.status} label={STATUSES[task.status].word} />
            <span className="faint">{task.id}</span>
            <span className="grow truncate">{task.title}</span>
            {taskFile && task.status === 'todo' && (
              <IconButton label={`Remove ${task.id}`} icon={X} onClick={() => attempt(() => remove(taskFile, task))} />
            )}
          </div>
        )}
      </Few>
    </section>
  );
}
