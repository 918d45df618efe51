import { type ReactNode, useState } from 'react';
import type { Task } from '../../../../core/run/task';
import { countWords } from '../../../../core/run/words';
import { Few } from '../../../ui/Few';
import { Section } from '../../../ui/Page';
import { statWords } from '../../../ui/words';
import { ChangesDialog } from '../../changes/ChangesDialog';
import { useRunContext } from '../context';
import { placeWords } from '../places';
import { CommitLine } from './CommitLine';

/** The run's commits, and how many of them are in which place. */
export function Landed(): ReactNode {
  const { state } = useRunContext();
  const [viewed, setViewed] = useState<Task>();
  const commits = state.tasks.flatMap((task) => task.commits.map((commit) => ({ task, commit })));
  const only = state.tasks.length === 1 ? state.tasks[0] : undefined;
  const places = commits.map(({ task }) => placeWords(state, task));
  const where = [...new Set(places)]
    .map((place) => `${countWords(places.filter((each) => each === place).length, 'change')} ${place}`)
    .join(', ');
  const extra = where && (
    <span className="faint truncate landed-where" title={where}>
      {where}
    </span>
  );
  return (
    <Section title="What landed" extra={extra}>
      {only?.status === 'done' && only.summary && <p className="prose">{only.summary}</p>}
      {commits.length === 0 && (
        <p className="soft">
          Nothing was added.
          {state.deliver === 'in-place' && ' The work is in your folder itself.'}
        </p>
      )}
      <Few rows={commits}>
        {({ task, commit }) => <CommitLine key={commit.id} commit={commit} onOpen={() => setViewed(task)} />}
      </Few>
      {only?.stat && <p className="faint">{statWords(only.stat)}</p>}
      {viewed && <ChangesDialog task={viewed} onClose={() => setViewed(undefined)} />}
    </Section>
  );
}
