import type { ReactNode } from 'react';
import type { Item, Question } from '../../../../core/run/state';
import { api } from '../../../store/api';
import { showProject } from '../../../store/navigation';
import { useAction } from '../../../store/useAction';
import { Button } from '../../../ui/Button';
import { useRunContext } from '../context';
import { InPlaceButton } from './InPlaceButton';

/** The ways past a check that cannot run. Most people mend the cause and try again. */
export function CannotCheckForm({ item, question: { options = [] } }: { item: Item; question: Question }): ReactNode {
  const ref = { ...useRunContext().ref, item: item.key };
  const lookAgain = useAction(() => api.runs.lookAgain(ref));
  const choose = useAction((choice: number) => api.runs.answer({ ...ref, accepted: true, text: '', choice }));
  return (
    <>
      {[...options.entries()].map(([choice, { title, text }]) => (
        <div key={choice} className="row">
          <span className="faint grow">{text}</span>
          <Button size="small" busy={choose.busy} disabled={lookAgain.busy} onClick={() => choose.run(choice)}>
            {title}
          </Button>
        </div>
      ))}
      <div className="side-actions">
        <Button variant="primary" busy={lookAgain.busy} disabled={choose.busy} onClick={() => lookAgain.run()}>
          Try again
        </Button>
        <Button onClick={() => showProject(ref.project, 'settings')}>Open Settings</Button>
        <InPlaceButton item={item} />
      </div>
    </>
  );
}
