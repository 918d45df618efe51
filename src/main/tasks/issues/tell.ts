// Brings each issue up to what the journals say of it.
import { ForgeTrouble } from '../../../core/forge/trouble';
import { queryName } from '../../../core/formats/tasks/issues/query';
import { meaningOf, type Standing } from '../../../core/run/issues/standing';
import type { RunState } from '../../../core/run/state';
import type { Engine } from '../../runs/engine';
import { tokenOf } from '../../system/lock';
import { connectTracker } from './connect';
import { type Dealing, dealingsOf } from './history';
import { hasIssueRecords, IssueRecords } from './records';
import type { IssueTracker } from './tracker';

type Owed = Dealing & { standing: Standing };

/**
 * For whoever has added a fact to this run's journal. It asks nothing of the network unless an issue is behind, and
 * never fails: what could not be told is told by a later call.
 */
export async function tellIssues(engine: Engine, state: RunState): Promise<void> {
  if (state.tasks.some(({ issue }) => issue)) await catchUp(engine, state.spec.project).catch(() => undefined);
}

/** The same for a change to a halted run. The person does not wait for the tracker, but a command does before it exits. */
export async function thenTellIssues(engine: Engine, project: string, change: Promise<void>): Promise<void> {
  await change;
  if (hasIssueRecords(engine.home, project)) catchUp(engine, project).catch(() => undefined);
}

/** Throws the first failure, once it has told all that it can. */
export async function catchUp(engine: Engine, project: string): Promise<void> {
  const recordsOf = ({ link }: Dealing): IssueRecords => new IssueRecords(engine.home, project, link.place);
  const groupOf = ({ link, query, branch }: Dealing): string => [link.place, queryName(query), branch].join('\0');
  const owed = (): Owed[] => owedAmong(dealingsOf(engine, project), recordsOf);
  const failures: unknown[] = [];

  for (const [group, first] of new Map(owed().map((each) => [groupOf(each), each]))) {
    const records = recordsOf(first);
    const tellAll = async (): Promise<void> => {
      const tracker = await connectTracker(engine, project, first.query, first.branch);
      if (tracker.place !== first.link.place) return;
      // Another process may have told them while this one waited for its turn.
      for (const each of owed().filter((dealing) => groupOf(dealing) === group)) {
        await tell(tracker, records, each).catch((error: unknown) => {
          // A refusal may be about this issue alone, such as one that is locked.
          if (!(error instanceof ForgeTrouble && error.trouble.kind === 'refused')) throw error;
          failures.push(error);
        });
      }
    };
    await records.locked(tellAll).catch((error: unknown) => failures.push(error));
  }
  if (failures.length) throw failures[0];
}

/** The newest run that has done anything for an issue speaks for it. */
function owedAmong(dealings: Dealing[], recordsOf: (dealing: Dealing) => IssueRecords): Owed[] {
  const met = new Set<string>();
  return dealings.flatMap(({ standing, ...dealing }) => {
    const { id, link } = dealing;
    const key = [link.place, id, link.opening].join('\0');
    if (!standing || met.has(key)) return [];
    met.add(key);
    const { opening, told } = recordsOf(dealing).told(id);
    return opening === link.opening && told?.digest !== digestOf(standing) ? { ...dealing, standing } : [];
  });
}

async function tell(tracker: IssueTracker, records: IssueRecords, { id, standing }: Owed): Promise<void> {
  const [issue, before] = [await tracker.find(id), records.told(id)];
  const { settles, state } = meaningOf(standing);
  // The person has taken the state off to have it done again, which putting it back would undo.
  if (issue?.isOpen && !issue.shown && before.shown && before.told?.isFinal && settles && standing.kind !== 'merged') {
    records.reopen(id);
    return;
  }
  const shown = issue && (await tracker.show(issue, standing));
  const told = {
    digest: digestOf(standing),
    isFinal: settles !== undefined || state === 'failed',
    wasClosed: issue?.isOpen === false,
  };
  records.keepTold(id, { opening: before.opening, shown, told });
}

function digestOf(standing: Standing): string {
  return tokenOf(JSON.stringify(standing));
}
