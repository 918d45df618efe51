import { Info } from 'lucide-react';
import type { ReactNode } from 'react';
import { taskLabel } from '../../../core/run/activity';
import { isDropped } from '../../../core/run/review';
import { isActive, waitOf } from '../../../core/run/state';
import { summarise } from '../../../core/run/summary';
import { costWords, countWords, durationWords, statusWords } from '../../../core/run/words';
import { api } from '../../store/api';
import { Button } from '../../ui/Button';
import { Disclosure } from '../../ui/Disclosure';
import { Notice } from '../../ui/Notice';
import { STATUSES, StatusIcon } from '../../ui/Status';
import { MentionedFiles } from '../files/MentionedFiles';
import { tallyWords } from '../proof/tally';
import { OpenPullButton } from '../pulls/OpenPullButton';
import { PullRequests } from '../pulls/PullRequests';
import { useRunContext } from '../run/context';
import { UndoButton } from '../run/side/UndoButton';
import { verdictOf } from '../run/side/verdict';
import { WorkApart } from '../run/side/WorkApart';
import { runStatus, takenBackWord } from '../runs/runStatus';

/** How the run ended, what it cost, and what can be done with all of it. */
export function Outcome(): ReactNode {
  const { state, ref, isReadOnly, openTask } = useRunContext();
  const summary = summarise(state);
  const takenBack = takenBackWord(summary);
  const status = takenBack ? 'stopped' : runStatus(summary);
  const isGoing = isActive(state.status);
  const dropped = state.tasks.filter(isDropped).length;
  const facts = [
    state.tasks.length > 1 && tallyWords(state.tasks),
    dropped > 0 && `${dropped} dropped`,
    costWords(summary.spend),
    durationWords(state.elapsedMs),
  ];
  const notices = [...new Set([...state.spec.notices, ...state.warnings])];
  const [halfDropped] = state.dropping?.items ?? [];
  // Any other question takes the person out of the review by itself.
  const asking =
    state.isTending &&
    !isReadOnly &&
    !state.discarded &&
    state.status !== 'stopped' &&
    state.tasks.find((task) => task.question || waitOf(state, task));
  return (
    <>
      <section className="review-outcome wrap" aria-label="How it ended" data-tone={STATUSES[status].tone}>
        <div className="grow">
          <h2 className="row">
            <StatusIcon status={status} />
            {takenBack ?? statusWords(summary)}
          </h2>
          {!isGoing && <p className="soft">{verdictOf(state)}</p>}
          {isGoing && state.isTending && <p className="soft">It goes on for its pull requests. Your comments stay.</p>}
        </div>
        <span className="soft">{facts.filter(Boolean).join(' · ')}</span>
        <OpenPullButton />
        {state.changes.length > 0 && !summary.undone && !isReadOnly && !isGoing && <UndoButton />}
      </section>
      {asking && (
        <Notice tone="attention" action={<Button onClick={() => openTask(asking.key)}>See the question</Button>}>
          “{taskLabel(asking)}” waits for an answer from you.
        </Notice>
      )}
      <PullRequests />
      {!isGoing && <WorkApart />}
      {halfDropped && !isReadOnly && (
        <div className="review-late">
          <Notice
            tone="attention"
            action={<Button act={() => api.review.drop({ ...ref, item: halfDropped })}>Finish</Button>}
          >
            Taking a task's work back has begun, and is not finished.
          </Notice>
        </div>
      )}
      {notices.length > 0 && (
        <Disclosure
          line={
            <>
              <Info />
              <span className="soft">{countWords(notices.length, 'notice')} about this run</span>
            </>
          }
        >
          {notices.map((notice) => (
            <div key={notice}>
              <p className="prose soft">{notice}</p>
              <MentionedFiles text={notice} />
            </div>
          ))}
        </Disclosure>
      )}
    </>
  );
}
