// The facts of version 1 that have another shape now. All others are the same.

import type { Outcome as Current, Fact as CurrentFact, Landing } from '../events';
import type { PullCommand } from '../pulls/model';
import type { Repository, RunSpec } from '../spec';

type Changed =
  | { type: 'workspace-ready'; base?: string; branch?: string; foreign: string[]; backup?: string; fresh: boolean }
  | { type: 'setup-ended'; created: string[] }
  | { type: 'committed'; head: string; landing?: Landing; left: string[] };

type LaterOutcome = 'step-held' | 'baseline-found' | 'work-checked';

export type Outcome = Changed | Exclude<Current, { type: Changed['type'] | LaterOutcome }>;

type ChangedFact =
  | (Changed & { item: string })
  | (Extract<CurrentFact, { type: 'run-resumed' }> & { edited?: string[] })
  | (Extract<CurrentFact, { type: 'run-halted' }> & { dirty?: string[] })
  | {
      type: 'run-branched';
      from: NonNullable<RunSpec['branchedFrom']>;
      repository: Repository;
      item: string;
      work: string;
      prompt?: string;
    };

type Later =
  | LaterOutcome
  | PullCommand['type']
  | 'permitted'
  | 'run-queued'
  | 'limit-learned'
  | 'pool-taken'
  | 'sandbox-blocked'
  | 'turn-metered'
  | 'job-placed'
  | 'job-charged'
  | 'try-rejoined'
  | 'tests-excused'
  | 'unchanged-asked'
  | 'run-upgraded'
  | 'rival-taken-back'
  | 'round-started'
  | 'looked-again'
  | 'delivery-chosen'
  | 'changes-requested'
  | 'tasks-reopened'
  | 'drop-begun'
  | 'drop-ended'
  | 'item-withdrawn'
  | 'draft-overdue'
  | 'items-ticked'
  | 'items-unticked';

export type Event = (ChangedFact | Exclude<CurrentFact, { type: ChangedFact['type'] | Later }>) & {
  seq: number;
  at: number;
};
