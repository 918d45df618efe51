import { useQuery } from '@tanstack/react-query';
import { FolderInput } from 'lucide-react';
import type { ReactNode } from 'react';
import { deliveryRefusal } from '../../../../core/run/landing';
import { isPushed } from '../../../../core/run/pulls/pull';
import { summarise } from '../../../../core/run/summary';
import { countWords } from '../../../../core/run/words';
import { hasQueue, hasWorkApart, isPrivate, targetOf } from '../../../../core/run/work';
import { api } from '../../../store/api';
import { queries } from '../../../store/queries';
import { Button } from '../../../ui/Button';
import { useRunContext } from '../context';
import { DiscardButton } from './DiscardButton';

/** A halted run's work that is not in the person's project, and what they can do with it. */
export function WorkApart(): ReactNode {
  const { state, ref, isReadOnly } = useRunContext();
  if (!hasWorkApart(state) || state.isCleared || isReadOnly) return null;
  const isForPull = state.deliver === 'pr';
  if (isForPull && hasQueue(state) && !isPushed(state)) return state.discarded ? null : <Unsent />;
  if (isForPull && !state.tasks.some(({ branch }) => branch)) return null;
  const isFinished = hasQueue(state) && !isForPull;
  const canAdd = summarise(state).awaitsAdding && (state.status === 'done' || state.status === 'failed');
  return (
    <section className="unlanded stack" aria-label="Kept apart" data-ready={canAdd || undefined}>
      <div>
        <strong>{isFinished ? 'The finished work is not in your project yet' : 'Unfinished work is kept apart'}</strong>
        {isFinished && !isPrivate(state) && (
          <p className="soft prose" title={`On the branch ${state.spec.branch}, to be added to ${targetOf(state)}`}>
            It is kept apart until you add it.
          </p>
        )}
      </div>
      {canAdd && <Rivals />}
      <div className="side-actions wrap">
        {canAdd && (
          <Button
            variant="primary"
            icon={FolderInput}
            title="If your project has changed meanwhile, the work is checked again first"
            act={() => api.runs.add(ref)}
          >
            Add to my project
          </Button>
        )}
        <DiscardButton />
      </div>
    </section>
  );
}

/** Until something has been pushed, the work can still go to the project instead. */
function Unsent(): ReactNode {
  const { state, ref } = useRunContext();
  const isAdded = state.tasks.every(({ queued, added }) => !queued || added);
  const canAdd = (state.status === 'done' || state.status === 'failed') && !deliveryRefusal(state, 'merge');
  return (
    <section className="unlanded stack" aria-label="Not sent yet" data-ready>
      <div>
        <strong>Nothing has been sent yet</strong>
        <p className="soft">
          {isAdded ? 'The work is in your project already.' : 'Until then, the work can go to your project instead.'}
        </p>
      </div>
      <div className="side-actions wrap">
        {canAdd && (
          <Button icon={isAdded ? undefined : FolderInput} act={() => api.runs.add(ref)}>
            {isAdded ? 'Open no pull request' : 'Add to my project'}
          </Button>
        )}
        <DiscardButton />
      </div>
    </section>
  );
}

/** After "Branch from here", the project may hold what the other run made of the same tasks. */
function Rivals(): ReactNode {
  const { project, run } = useRunContext().ref;
  const { data: titles = [] } = useQuery(queries.stepIn.rivals.queryOptions({ input: { project, run } }));
  if (titles.length === 0) return null;
  return (
    <div className="rivals stack">
      <p className="prose">
        Your project has another result of {titles.length === 1 ? `“${titles[0]}”` : countWords(titles.length, 'task')}.
        Adding this one takes its place, and “Undo this run” brings it back.
      </p>
      <Button
        size="small"
        title="Add this work on top of the other. Where they clash, an agent merges them"
        act={() => api.runs.add({ project, run, keepsBoth: true })}
      >
        Keep both
      </Button>
    </div>
  );
}
