import type { ReactNode } from 'react';
import type { Pull, Seen } from '../../../core/run/pulls/model';
import { proofOfPull } from '../../../core/run/pulls/proof';
import { isEnded, isLetGo, tasksOfPull } from '../../../core/run/pulls/pull';
import { currentSeen, standingOfPull, titleOfPull } from '../../../core/run/pulls/standing';
import { Few } from '../../ui/Few';
import { Badge, type Status, StatusIcon } from '../../ui/Status';
import { useRunContext } from '../run/context';
import { TaskLine } from '../run/side/TaskLine';
import { Hindrance } from './Hindrance';
import { PullActions } from './PullActions';
import { PullBadge } from './PullBadge';
import { PullLink } from './PullLink';
import { Rounds } from './Rounds';

const FIRST_TASKS = 3;

const CHECKS: Record<Seen['ci'], [Status, string]> = {
  none: ['todo', 'None has reported'],
  pending: ['todo', 'Still running'],
  passed: ['passed', 'They pass'],
  failed: ['failed', 'At least one failed'],
};

export function PullCard({ pull }: { pull: Pull }): ReactNode {
  const { state, isReadOnly } = useRunContext();
  const [title, standing] = [titleOfPull(state, pull), standingOfPull(state, pull)];
  const proof = proofOfPull(state, pull);
  const ci = currentSeen(pull)?.ci;
  const [checksStatus, checks] = ci ? CHECKS[ci] : (['todo', 'Not known yet'] as const);
  return (
    <article className="pull framed stack" aria-label={`Pull request: ${title}`}>
      <div className="wrap">
        <h3 className="prose" title={`From the branch ${pull.branch} to ${state.base?.branch}`}>
          {title}
        </h3>
        <PullLink pull={pull} />
        <span className="pull-standing wrap" role="status" aria-label="Where it stands">
          {pull.isDraft && standing !== 'draft' && !isEnded(pull) && <Badge>Draft</Badge>}
          <PullBadge standing={standing} />
        </span>
      </div>
      <Hindrance pull={pull} standing={standing} />
      <dl>
        <dt>Proof</dt>
        <dd>
          {proof.line}
          {pull.isDraft && !isEnded(pull) && !isLetGo(state, pull) && ' It is a draft until every task is verified.'}
        </dd>
        {pull.number !== undefined && (
          <>
            <dt title="Those that your team's server runs on the pull request">Its checks</dt>
            <dd className="row">
              <StatusIcon status={checksStatus} />
              {checks}
            </dd>
          </>
        )}
        <dt>Tasks</dt>
        <dd className="pull-tasks column">
          <Few rows={tasksOfPull(state, pull).filter(({ mend }) => !mend)} first={FIRST_TASKS}>
            {(task) => <TaskLine key={task.key} task={task} />}
          </Few>
        </dd>
        {pull.number !== undefined && (
          <>
            <dt>Mending</dt>
            <dd>
              <Rounds pull={pull} />
            </dd>
          </>
        )}
      </dl>
      {!isReadOnly && <PullActions pull={pull} />}
    </article>
  );
}
