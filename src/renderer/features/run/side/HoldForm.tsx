import { type ReactNode, useState } from 'react';
import { canLookAgain } from '../../../../core/run/commands';
import type { Question, Task } from '../../../../core/run/task';
import { api } from '../../../store/api';
import { useDraft } from '../../../store/drafts';
import { useAction } from '../../../store/useAction';
import { Button } from '../../../ui/Button';
import { TextArea } from '../../../ui/Field';
import { useRunContext } from '../context';
import { Alternatives } from './Alternatives';

export const REMARK_LABEL = 'Anything to tell the agent, if it goes back';

/** A question whose options the engine has made. Give each question a `key` of its own. */
export function HoldForm({ task, question }: { task: Task; question: Question }): ReactNode {
  const { kind, options = [] } = question;
  const ref = { ...useRunContext().ref, item: task.key };
  const [choice, setChoice] = useState<number>();
  const act = useAction((send: () => Promise<unknown>) => send().then(() => setChoice(undefined)));
  const [remark, setRemark] = useDraft(`answer:${ref.run}:${task.key}`, '');
  const goesBack = options[choice ?? -1]?.resolution?.choice === 'send-back';
  const answer = (accepted: boolean): Promise<void> =>
    act.run(async () => {
      const text = goesBack || !accepted ? remark : '';
      await api.runs.answer({ ...ref, accepted, text, choice: accepted ? choice : undefined });
      setRemark(undefined);
    });

  return (
    <>
      <Alternatives options={options} isPlain value={choice} onChange={setChoice} />
      {(goesBack || kind === 'edits') && (
        <TextArea label={REMARK_LABEL} ref={goesBack ? bringIntoView : undefined} value={remark} onChange={setRemark} />
      )}
      <div className="side-actions wrap">
        <Button variant="primary" busy={act.busy} disabled={choice === undefined} onClick={() => answer(true)}>
          Go on
        </Button>
        {kind === 'edits' && (
          <Button
            title="It does the task again without touching your lines"
            disabled={act.busy}
            onClick={() => answer(false)}
          >
            Send it back to the agent
          </Button>
        )}
        {canLookAgain(question) && (
          <Button
            title="If you have mended it yourself"
            disabled={act.busy}
            onClick={() => act.run(() => api.runs.lookAgain(ref))}
          >
            Try again
          </Button>
        )}
      </div>
    </>
  );
}

/** The field appears below the options, which may fill the card. The focus stays with them, for the arrow keys. */
function bringIntoView(field: HTMLElement | null): void {
  field?.scrollIntoView({ block: 'center' });
}
