import type { ReactNode } from 'react';
import { roundsOf } from '../../../core/run/pulls/limits';
import { MEND_ROUNDS, type Pull, type Trouble } from '../../../core/run/pulls/model';
import { isEnded, isLetGo, mendsOf } from '../../../core/run/pulls/pull';
import type { PullStanding } from '../../../core/run/pulls/standing';
import { budgetWords, countWords, dollarWords } from '../../../core/run/words';
import { api } from '../../store/api';
import { attempt } from '../../store/useAction';
import { Button } from '../../ui/Button';
import { Disclosure } from '../../ui/Disclosure';
import { Notice } from '../../ui/Notice';
import { Output } from '../../ui/Output';
import { momentWords } from '../../ui/words';
import { SignInButton } from '../forge/SignInButton';
import { useRunContext } from '../run/context';
import { budgetAbove } from '../run/side/BudgetCard';

const TROUBLES: Record<Trouble['kind'], string> = {
  offline: 'The server cannot be reached. It is tried again by itself.',
  token: 'The server does not accept your sign-in, or it allows too little. Sign in again to go on.',
  protected:
    'A rule of the repository does not allow this. It may want an approval, or somebody else to do it. Settle that there.',
  'rate-limit': 'The server has had too many requests. It is tried again by itself.',
  missing: 'The repository or the pull request is gone, or your sign-in may not see it.',
  refused: 'The server would not do what was asked.',
};

/** What keeps a pull request from going on, and the way past it. */
export function Hindrance({ pull, standing }: { pull: Pull; standing: PullStanding }): ReactNode {
  const { state, ref } = useRunContext();
  if (isEnded(pull) || isLetGo(state, pull)) return null;
  if (pull.trouble) return <Troubled trouble={pull.trouble} />;
  if (standing === 'out-of-rounds') return <OutOfRounds pull={pull} />;
  if (standing === 'out-of-budget') return <OutOfBudget />;
  const last = mendsOf(state, pull).at(-1);
  if (standing !== 'mend-failed' || !last) return null;
  return (
    <Held
      words="The agent could not mend it, so the pull request is as it was."
      remedy={
        <Button size="small" act={() => api.runs.retry({ ...ref, item: last.key })}>
          Mend it again
        </Button>
      }
    />
  );
}

function Held({ words, remedy, children }: { words: string; remedy?: ReactNode; children?: ReactNode }): ReactNode {
  const { isReadOnly } = useRunContext();
  return (
    <Notice tone="attention">
      <div className="pull-held column">
        <p>{words} Nothing is lost.</p>
        {children}
        {remedy && !isReadOnly && <div className="wrap">{remedy}</div>}
      </div>
    </Notice>
  );
}

function Troubled({ trouble: { kind, message, until } }: { trouble: Trouble }): ReactNode {
  const { ref } = useRunContext();
  const words =
    kind === 'rate-limit' && until
      ? `The server takes no more requests until ${momentWords(until)}. Then it goes on by itself.`
      : TROUBLES[kind];
  const remedy = (kind === 'token' || kind === 'missing') && (
    <SignInButton project={ref.project} size="small" onSignedIn={() => attempt(() => api.pulls.look(ref))} />
  );
  return (
    <Held words={words} remedy={remedy}>
      {message && (
        <Disclosure key={kind} line={<span className="soft">The reason</span>} startsOpen={kind === 'refused'}>
          <Output label="The reason">{message}</Output>
        </Disclosure>
      )}
    </Held>
  );
}

function OutOfRounds({ pull }: { pull: Pull }): ReactNode {
  const { state, ref } = useRunContext();
  const { used } = roundsOf(state, pull);
  const offers = [1, MEND_ROUNDS.usual].filter((more) => used + more <= MEND_ROUNDS.most);
  const remedy =
    offers.length > 0 &&
    offers.map((more) => (
      <Button
        key={more}
        size="small"
        act={() => api.pulls.allowRounds({ ...ref, pull: pull.branch, rounds: used + more })}
      >
        Allow {countWords(more, 'more round')}
      </Button>
    ));
  const why = used > 0 ? 'its rounds are used up' : 'no rounds are allowed for that';
  return <Held words={`More has come back to be mended, and ${why}.`} remedy={remedy} />;
}

function OutOfBudget(): ReactNode {
  const { state, ref } = useRunContext();
  const { spentUsd, settings } = state;
  const half = Math.max(1, Math.round(settings.runBudgetUsd / 2));
  return (
    <Held
      words={`It needs mending, and the run has spent ${dollarWords(spentUsd)} of its ${budgetWords(settings.runBudgetUsd)}.`}
      remedy={[half, half * 2].map((more) => (
        <Button
          key={more}
          size="small"
          act={() => api.pulls.raiseBudget({ ...ref, runBudgetUsd: budgetAbove(state, more) })}
        >
          Allow {budgetWords(more)} more
        </Button>
      ))}
    />
  );
}
