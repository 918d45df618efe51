import { MessageSquareReply } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { taskLabel } from '../../../core/run/activity';
import { isDropped, whyNewRun } from '../../../core/run/review';
import { findTask, isActive, type RunState } from '../../../core/run/state';
import { countWords } from '../../../core/run/words';
import { api } from '../../store/api';
import { useDraft } from '../../store/drafts';
import { watchRun } from '../../store/navigation';
import { useFormAction } from '../../store/useAction';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Few } from '../../ui/Few';
import { TextArea } from '../../ui/Field';
import { Notice } from '../../ui/Notice';
import { placeWords } from '../changes/comments';
import { useRunContext } from '../run/context';
import { remarkKey, type Unsent, useUnsent, WHOLE_RUN } from './unsent';

export function AskForChanges(): ReactNode {
  const { state } = useRunContext();
  const [isOpen, setOpen] = useState(false);
  const unsent = useUnsent((item) => {
    const task = findTask(state, item);
    return item === WHOLE_RUN || (task !== undefined && !isDropped(task));
  });
  return (
    <>
      <Button
        size="small"
        variant="primary"
        icon={MessageSquareReply}
        disabled={isActive(state.status)}
        onClick={() => setOpen(true)}
      >
        Ask for changes
        {unsent.comments.length > 0 && <span aria-hidden>({unsent.comments.length})</span>}
      </Button>
      {isOpen && <Request unsent={unsent} onClose={() => setOpen(false)} />}
    </>
  );
}

function Request({ unsent: { comments, forget }, onClose }: { unsent: Unsent; onClose: () => void }): ReactNode {
  const { state, ref } = useRunContext();
  const [note, setNote] = useDraft(remarkKey(ref.run, WHOLE_RUN), '');
  const { run, busy, refusal } = useFormAction(async () => {
    const id = await api.review.askForChanges({ ...ref, comments });
    forget();
    onClose();
    if (id !== ref.run) watchRun(ref.project, id);
  });
  const placed = comments.filter(({ item, place }) => item || place);
  return (
    <Dialog title="Ask for changes" onClose={onClose}>
      <p className="soft">{planOf(state)}</p>
      {placed.length > 0 && (
        <section className="stack review-others" aria-label="Your comments">
          <Few rows={[...placed.entries()]}>
            {([at, { item = '', place, text }]) => {
              const task = findTask(state, item);
              return (
                <div key={at}>
                  <p className="caption truncate">{place ? placeWords(place) : task && taskLabel(task)}</p>
                  <p className="prose">{text}</p>
                </div>
              );
            }}
          </Few>
        </section>
      )}
      <TextArea
        label={placed.length > 0 ? 'Anything else?' : 'What should change?'}
        rows={3}
        autoFocus
        value={note}
        onChange={(typed) => setNote(typed || undefined)}
      />
      {refusal && <Notice tone="bad">{refusal}</Notice>}
      <div className="dialog-actions">
        <Button onClick={onClose}>Cancel</Button>
        <Button variant="primary" busy={busy} disabled={comments.length === 0} onClick={run}>
          Send to the agent
        </Button>
      </div>
    </Dialog>
  );
}

function planOf(state: RunState): string {
  const why = whyNewRun(state);
  if (why) return `${why} So a new run makes the changes. It gets your comments, and what was asked in this one.`;
  const left = state.tasks.filter(({ status }) => status === 'todo' || status === 'running').length;
  const rest = left > 0 ? ` It also goes on with ${countWords(left, 'unfinished task')}.` : '';
  const where = state.deliver === 'pr' ? ' It goes to the same pull request, or to a new one if that is merged.' : '';
  return `This run goes on. An agent builds on its work with your comments, and the result is checked like the rest.${where}${rest}`;
}
