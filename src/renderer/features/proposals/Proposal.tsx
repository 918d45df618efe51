import { type ReactNode, useEffect } from 'react';
import { acceptedChecks, proposalToAnswer, proposedPlan } from '../../../core/run/proposals';
import { countWords } from '../../../core/run/words';
import { showProject } from '../../store/navigation';
import { attempt } from '../../store/useAction';
import { toast } from '../../ui/Toasts';
import { useRunContext } from '../run/context';
import { isAwaited, stopAwaiting } from './awaited';
import { ProposedChecks } from './ProposedChecks';
import { openPlan, PlanNotice } from './plans';
import './proposals.css';

/** Above a run: the plan or the checks that it has to offer. It takes the person on to them as soon as it can. */
export function Proposal(): ReactNode {
  const { state, ref, isReadOnly } = useRunContext();
  const { project, run } = ref;
  const isDone = state.status === 'done' && !isReadOnly;
  const planned = (isDone && proposedPlan(state)?.tasks.length) || 0;
  const accepted = isDone && !state.undoneBy ? acceptedChecks(state).length : 0;

  useEffect(() => {
    if (!isDone || !isAwaited(run)) return;
    stopAwaiting(run);
    if (planned) void attempt(() => openPlan({ project, run }));
    if (!accepted) return;
    toast(`Your project has ${countWords(accepted, 'check')} now. All work from here on has to pass.`);
    showProject(project);
  }, [isDone, planned, accepted, project, run]);

  const task = isReadOnly ? undefined : proposalToAnswer(state);
  if (!task && !planned) return null;
  return (
    <div className="proposal">
      {task && <ProposedChecks key={state.jobs.length} task={task} />}
      {planned > 0 && <PlanNotice run={ref}>This run made a plan of {countWords(planned, 'task')}.</PlanNotice>}
    </div>
  );
}
