import { GitBranch, Hand, StickyNote } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { branchRefusal } from '../../../core/run/branching';
import { refusalOf } from '../../../core/run/commands';
import { findTask, isActive, type Job } from '../../../core/run/state';
import { api } from '../../store/api';
import { useAction } from '../../store/useAction';
import type { Action } from '../../ui/Menu';
import { useRunContext } from '../run/context';
import { BranchDialog } from './BranchDialog';
import { NoteDialog } from './NoteDialog';

/** For the header of an agent's pane: ways to steer a run that is going, and to branch one that is not. */
export function useStepIn(job: Job | undefined): { actions: Action[]; dialog?: ReactNode } {
  const { state, ref, replay, isReadOnly, isFromElsewhere } = useRunContext();
  const [dialog, setDialog] = useState<ReactNode>();
  const takeOver = useAction((item: string) => api.stepIn.takeOver({ ...ref, item }));
  const task = job?.kind === 'turn' && findTask(state, job.item);
  if (!job || !task || isFromElsewhere) return { actions: [], dialog };

  const whole = replay?.whole ?? state;
  const canSteer = isActive(state.status) && !isReadOnly;
  const close = (): void => setDialog(undefined);
  const actions: Action[] = [];
  if (canSteer && !refusalOf(state, { type: 'noted', item: task.key, text: '' })) {
    const run = (): void => setDialog(<NoteDialog task={task} onClose={close} />);
    actions.push({ label: 'Send a note', icon: StickyNote, run });
  }
  if (canSteer && job.status === 'running' && !refusalOf(state, { type: 'taken-over', item: task.key })) {
    actions.push({ label: 'Take over', icon: Hand, disabled: takeOver.busy, run: () => takeOver.run(task.key) });
  }
  if (!isActive(whole.status) && !branchRefusal(whole, job)) {
    const run = (): void => setDialog(<BranchDialog job={job} onClose={close} />);
    actions.push({ label: 'Branch from here', icon: GitBranch, run });
  }
  return { actions, dialog };
}
