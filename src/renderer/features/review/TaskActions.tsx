import { Check, RotateCcw, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { taskLabel } from '../../../core/run/activity';
import { dropRefusal, isDropped, reopenRefusal, reviewRefusal, withDependants } from '../../../core/run/review';
import type { RunState } from '../../../core/run/state';
import type { Task } from '../../../core/run/task';
import { countWords } from '../../../core/run/words';
import { isPrivate, worksApart } from '../../../core/run/work';
import { api } from '../../store/api';
import { attempt, useFormAction } from '../../store/useAction';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Few } from '../../ui/Few';
import { Notice } from '../../ui/Notice';
import { useRunContext } from '../run/context';
import { useUnsent } from './unsent';

type Verb = 'Keep' | 'Reopen' | 'Drop';

const REFUSALS: Record<Verb, (state: RunState, task: Task) => string | undefined> = {
  Keep: reviewRefusal,
  Reopen: reopenRefusal,
  Drop: dropRefusal,
};

function isToKeep({ status, review }: Task): boolean {
  return status === 'done' && review !== 'kept';
}

export function TaskActions({ task }: { task: Task }): ReactNode {
  const { state, ref } = useRunContext();
  const [asked, setAsked] = useState<Verb>();
  if (task.mark || (reviewRefusal(state) && !asked)) return null;
  const isKept = task.review === 'kept';
  const keep = (): void => {
    if (!isKept && withDependants(state, task).filter(isToKeep).length > 1) setAsked('Keep');
    else void attempt(() => api.review.keep({ ...ref, items: [task.key], isKept: !isKept }));
  };
  return (
    <div className="row">
      {task.status === 'done' && (
        <Button size="small" variant={isKept ? 'primary' : undefined} icon={Check} aria-pressed={isKept} onClick={keep}>
          {isKept ? 'Kept' : 'Keep'}
        </Button>
      )}
      <Button size="small" icon={RotateCcw} onClick={() => setAsked('Reopen')}>
        Reopen
      </Button>
      {/* It stays once the task is dropped, so that the focus has somewhere to return to. */}
      <Button size="small" icon={Trash2} aria-disabled={isDropped(task)} onClick={() => setAsked('Drop')}>
        Drop
      </Button>
      {asked && <Decision task={task} verb={asked} onClose={() => setAsked(undefined)} />}
    </div>
  );
}

/** Says what would happen, and to which other tasks. */
function Decision({ task, verb, onClose }: { task: Task; verb: Verb; onClose: () => void }): ReactNode {
  const { state: now, ref } = useRunContext();
  // The words stay as they were read while the decision is carried out.
  const [state] = useState(now);
  const [tasks] = useState(() =>
    withDependants(state, task).filter((each) =>
      verb === 'Keep' ? isToKeep(each) : verb === 'Reopen' || !isDropped(each),
    ),
  );
  const [obstacle] = useState(() => REFUSALS[verb](state, task));
  const unsent = useUnsent((item) => tasks.some(({ key }) => key === item));
  const { run, busy, refusal } = useFormAction(async (chosen: Task[]) => {
    const item = task.key;
    if (verb === 'Keep') await api.review.keep({ ...ref, items: chosen.map(({ key }) => key), isKept: true });
    if (verb === 'Drop') await api.review.drop({ ...ref, item });
    if (verb === 'Reopen') await api.review.reopen({ ...ref, item, comments: unsent.comments }).then(unsent.forget);
    onClose();
  });
  const others = tasks.slice(1);
  return (
    <Dialog title={`${verb} this task?`} onClose={onClose}>
      <strong className="prose">{taskLabel(task)}</strong>
      {obstacle ? <Notice tone="attention">{obstacle}</Notice> : <p className="soft">{effectOf(state, verb, tasks)}</p>}
      {!obstacle && others.length > 0 && (
        <section className="column review-others" aria-label="Tasks that build on it">
          <h3 className="caption">Together with {countWords(others.length, 'task')} built on it</h3>
          <Few rows={others}>
            {(each) => (
              <p key={each.key} className="truncate">
                {taskLabel(each)}
              </p>
            )}
          </Few>
        </section>
      )}
      {!obstacle && verb === 'Reopen' && unsent.comments.length > 0 && (
        <p className="soft">The agent also gets your {countWords(unsent.comments.length, 'comment')}.</p>
      )}
      {refusal && <Notice tone="bad">{refusal}</Notice>}
      <div className="dialog-actions">
        <Button onClick={onClose}>Cancel</Button>
        {verb === 'Keep' && (
          <Button disabled={busy} onClick={() => run([task])}>
            Keep only this one
          </Button>
        )}
        {!obstacle && (
          <Button variant={verb === 'Drop' ? 'danger' : 'primary'} busy={busy} onClick={() => run(tasks)}>
            {verb} {others.length > 0 ? countWords(tasks.length, 'task') : 'it'}
          </Button>
        )}
      </div>
    </Dialog>
  );
}

function effectOf(state: RunState, verb: Verb, tasks: Task[]): string {
  if (verb === 'Keep') return 'Keeping marks work as reviewed, and changes no file.';
  const isDelivered = tasks.some(({ changes, queued }) => changes.length > 0 && !queued);
  const delivered = isPrivate(state)
    ? 'The work is taken out of your folder, and your own changes stay.'
    : 'The work is taken out of your project, and your own changes stay. The history keeps a record of it.';
  const never = state.deliver === 'pr' ? 'go into a pull request' : 'be added to your project';
  const takingBack = isDelivered ? delivered : `The work is set aside, and will not ${never}.`;
  if (verb === 'Drop') return `${takingBack} You can still read it here, and reopen the task.`;
  if (tasks.every(isDropped)) return 'An agent does it anew.';
  return tasks.some((task) => worksApart(state, task))
    ? `${takingBack} Then an agent does it anew. To build on the work instead, use Ask for changes.`
    : 'An agent does it again, starting from your folder as it is now.';
}
