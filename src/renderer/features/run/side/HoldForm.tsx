import { type ReactNode, useState } from 'react';
import { canLookAgain } from '../../../../core/run/commands';
import type { Item, Question } from '../../../../core/run/state';
import { api } from '../../../store/api';
import { useAction } from '../../../store/useAction';
import { Button } from '../../../ui/Button';
import { useRunContext } from '../context';
import { Alternatives } from './Alternatives';

/** A question about files or branches, whose options the engine has made. Give each question a `key` of its own. */
export function HoldForm({ item, question }: { item: Item; question: Question }): ReactNode {
  const { kind, options = [] } = question;
  const ref = { ...useRunContext().ref, item: item.key };
  const [choice, setChoice] = useState<number>();
  const act = useAction((send: () => Promise<unknown>) => send().then(() => setChoice(undefined)));
  const answer = (accepted: boolean): Promise<void> =>
    act.run(() => api.runs.answer({ ...ref, accepted, text: '', choice: accepted ? choice : undefined }));

  return (
    <>
      <Alternatives options={options} isPlain value={choice} onChange={setChoice} />
      <div className="side-actions">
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
