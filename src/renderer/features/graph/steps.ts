import { Bot, GitCommitHorizontal, GitMerge, ListChecks, type LucideIcon, UserCheck } from 'lucide-react';
import type { Loop, Stage } from '../../../core/flow/flow';
import { workspaceOf } from '../../../core/flow/workspace';
import type { Status } from '../../ui/Status';

export type StepKind = 'turn' | 'check' | 'approve' | 'commit' | 'land';

export const STEP_LOOKS: Record<StepKind, { title: string; icon: LucideIcon }> = {
  turn: { title: 'Agent', icon: Bot },
  check: { title: 'Checks', icon: ListChecks },
  approve: { title: 'Approval', icon: UserCheck },
  commit: { title: 'Commit', icon: GitCommitHorizontal },
  land: { title: 'Land', icon: GitMerge },
};

export interface StepProgress {
  status: Status;
  note: string;
  /** In place of the step's usual one. */
  title?: string;
}

/** What a run adds to the drawing of its flow. */
export interface FlowProgress {
  step(loop: Loop, stage: Stage, kind: StepKind): StepProgress;
  /** How many times work has gone back along the stage's failure route. */
  returns(loop: Loop, stage: Stage): number;
  loopNote(loop: Loop): string;
}

/** A stage's try and gates, in order. Where agents work apart, the last commit is shown as the landing. */
export function stepsOf(loop: Loop, stage: Stage): StepKind[] {
  const lands = loop.maxAgents > 1 && !stage.next && !loop.scratch && workspaceOf(loop) === 'worktree';
  const present = {
    turn: stage.agent,
    check: stage.check,
    approve: stage.approve || stage.choose,
    commit: stage.commit && !lands,
    land: lands,
  };
  const steps = (Object.keys(present) as StepKind[]).filter((kind) => present[kind]);
  return steps.length > 0 ? steps : ['turn'];
}

export function stageTitle({ name, isOpinion }: Stage): string {
  return isOpinion ? 'second opinion' : name;
}

/** What a step does, for when nothing is running. */
export function describeStep(stage: Stage, kind: StepKind): string {
  switch (kind) {
    case 'turn':
      if (stage.isOpinion) return 'Writes its own tests';
      return stage.agent ? (stage.role ?? 'Does the work') : 'Not needed';
    case 'check':
      return stage.check?.expect === 'fail' ? 'Have to fail' : 'Have to pass';
    case 'approve':
      return 'You decide';
    case 'commit':
      return 'Saves the work';
    case 'land':
      return 'Adds it to the rest';
  }
}
