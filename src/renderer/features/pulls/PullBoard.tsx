import type { ReactNode } from 'react';
import type { ListedPull } from '../../../core/run/pulls/listing';
import { showRun } from '../../store/navigation';
import { Few } from '../../ui/Few';
import { agoWords, folderName } from '../../ui/words';
import { PullBadge } from './PullBadge';
import { PullLink } from './PullLink';

/** On Home: the pull requests that are looked after, in all projects. */
export function PullBoard({ pulls }: { pulls: ListedPull[] }): ReactNode {
  if (pulls.length === 0) return null;
  return (
    <section className="pull-board column" aria-label="Open pull requests">
      <h2>Open pull requests</h2>
      <div className="card rows">
        <Few rows={pulls}>
          {(pull) => (
            <article key={`${pull.run} ${pull.branch}`} className="home-row row" aria-label={pull.title}>
              <button type="button" className="grow" onClick={() => showRun(pull.project, pull.run)}>
                <strong className="truncate">{pull.title}</strong>
                <span className="faint truncate">
                  {folderName(pull.project)} · started {agoWords(pull.startedAt)}
                </span>
              </button>
              <PullLink pull={pull} />
              <PullBadge standing={pull.standing} />
            </article>
          )}
        </Few>
      </div>
    </section>
  );
}
