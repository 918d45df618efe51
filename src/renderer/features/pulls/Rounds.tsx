import type { ReactNode } from 'react';
import { roundsOf } from '../../../core/run/pulls/limits';
import type { Cause, Mend, Pull } from '../../../core/run/pulls/model';
import { mendsOf } from '../../../core/run/pulls/pull';
import { causeKey } from '../../../core/run/replay';
import type { Task } from '../../../core/run/task';
import { countWords } from '../../../core/run/words';
import { Disclosure } from '../../ui/Disclosure';
import { Few } from '../../ui/Few';
import { Output } from '../../ui/Output';
import { Scroller } from '../../ui/Scroller';
import { StatusIcon } from '../../ui/Status';
import { useRunContext } from '../run/context';
import { taskLook } from '../run/taskLook';

const FIRST_ROUNDS = 3;

const KINDS: Record<Cause['kind'], string> = {
  ci: 'A check failed',
  remark: 'A reviewer commented',
  conflict: 'It conflicted with newer work of your team',
};

/** What came back from the pull request and what was done about it, the newest first. */
export function Rounds({ pull }: { pull: Pull }): ReactNode {
  const { state } = useRunContext();
  const { used, limit } = roundsOf(state, pull);
  return (
    <div className="pull-rounds column">
      <p>{limit === 0 ? 'No rounds are allowed' : `${used} of ${countWords(limit, 'round')} used`}</p>
      <Few rows={[...mendsOf(state, pull).entries()].reverse()} first={FIRST_ROUNDS}>
        {([at, task]) => <Round key={task.key} pull={pull} task={task} number={at + 1} />}
      </Few>
    </div>
  );
}

function Round({ pull, task, number }: { pull: Pull; task: Task; number: number }): ReactNode {
  const { state, openTask } = useRunContext();
  const { status, note } = taskLook(state, task);
  const done = task.status === 'done' ? task.summary : task.trouble;
  return (
    <section className="pull-round" aria-label={`Round ${number}`}>
      <button type="button" className="row pressable-flush" title="See its tries" onClick={() => openTask(task.key)}>
        <StatusIcon status={status} />
        <strong className="pull-fixed">Round {number}</strong>
        <span className="soft truncate">{task.status === 'done' ? outcomeOf(pull, task, note) : note}</span>
      </button>
      <Few rows={task.mend?.causes ?? []}>{(cause) => <CauseLine key={cause.id} pull={pull} cause={cause} />}</Few>
      {done && (
        <Scroller className="pull-text" label={`What round ${number} did`}>
          <p className="soft prose">{done}</p>
        </Scroller>
      )}
    </section>
  );
}

function outcomeOf({ unpushed, answered }: Pull, { key, commits, mend }: Task, level: string): string {
  const isAnswered = mend?.causes.every(({ id }) => answered.includes(id));
  const whereabouts = unpushed.some(({ item }) => item === key) ? 'not sent yet' : 'sent';
  return [commits.length > 0 ? `${level}, ${whereabouts}` : 'Nothing had to change', isAnswered && 'answered']
    .filter(Boolean)
    .join(', ');
}

function CauseLine({ pull, cause: { id, kind } }: { pull: Pull; cause: Mend['causes'][number] }): ReactNode {
  const cause = useRunContext().causes?.get(causeKey(pull.branch, id));
  if (cause?.kind === 'ci') {
    return (
      <Disclosure line={<span className="prose">The check “{cause.name}” failed</span>}>
        {cause.log && <Output label="The end of its log">{cause.log}</Output>}
      </Disclosure>
    );
  }
  if (cause?.kind !== 'remark') return <p>{KINDS[kind]}</p>;
  const { author, path, line, text } = cause;
  const place = path ? ` on ${line ? `line ${line} of ` : ''}${path}` : '';
  return (
    <>
      <p className="prose">
        {author || 'A reviewer'} commented{place}:
      </p>
      <Scroller className="pull-text pull-quote" label={`The comment of ${author || 'a reviewer'}`}>
        <p className="prose">{text}</p>
      </Scroller>
    </>
  );
}
