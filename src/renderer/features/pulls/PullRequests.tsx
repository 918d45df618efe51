import type { ReactNode } from 'react';
import { isPushed, pullsWithWork } from '../../../core/run/pulls/pull';
import { pullSummariesOf } from '../../../core/run/pulls/standing';
import { isActive } from '../../../core/run/state';
import { Few } from '../../ui/Few';
import { Section } from '../../ui/Page';
import { useRunContext } from '../run/context';
import { DiscardButton } from '../run/side/DiscardButton';
import { PullCard } from './PullCard';
import './Pulls.css';

const SHOWN_AT_FIRST = 10;

/** A card for each of the run's pull requests. Those that need the person are never behind "Show more". */
export function PullRequests(): ReactNode {
  const { state, isReadOnly } = useRunContext();
  const pulls = pullsWithWork(state);
  if (pulls.length === 0) return null;
  const stuck = new Set(pullSummariesOf(state).flatMap(({ branch, needsYou }) => (needsYou ? branch : [])));
  const ordered =
    pulls.length > SHOWN_AT_FIRST
      ? pulls.toSorted((a, b) => Number(stuck.has(b.branch)) - Number(stuck.has(a.branch)))
      : pulls;
  // Until something is sent, and beside unfinished work, the button is with the work that is kept apart.
  const offersDiscard =
    !isReadOnly &&
    !isActive(state.status) &&
    !state.discarded &&
    isPushed(state) &&
    !state.tasks.some(({ branch }) => branch);
  return (
    <Section
      title="Pull requests"
      extra={offersDiscard && <DiscardButton label="Discard this run" variant="ghost" size="small" />}
    >
      <div className="pulls column">
        <Few rows={ordered} first={SHOWN_AT_FIRST}>
          {(pull) => <PullCard key={pull.branch} pull={pull} />}
        </Few>
      </div>
    </Section>
  );
}
