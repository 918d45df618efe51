// What an engine does about sittings on other computers: where the next is held, sending it off, and calling it back.
import { Problem } from '../../core/problem';
import { deliveryAsked, hostOfSitting } from '../../core/remote/placing';
import type { RunSettings, RunSpec } from '../../core/run/spec';
import { isActive, type RunState } from '../../core/run/state';
import type { Listener } from '../engine/driver';
import type { Journal } from '../engine/journal';
import type { Person } from '../engine/person';
import { addPermits } from '../projects/project';
import { rememberProject } from '../projects/recent';
import type { Environment } from '../system/environment';
import { claim, type Release, withLock } from '../system/lock';
import { type Courier, hasMark, setMark, visitOf } from './away';
import type { Need } from './claims';
import { type Departure, recordDeparture, requireMovable, withoutAdding } from './departure';
import type { Opening } from './opening';
import type { Resumption } from './resume';
import { requireAgents } from './settings';
import type { RunStore } from './store';

interface Sender {
  readonly home: string;
  readonly env: Promise<Environment>;
  readonly person?: Person;
  runs(project: string): RunStore;
  announce: Listener;
  takeFor(project: string, expected: RunState, needs: Need[]): Promise<Release>;
}

/** Where a halted run goes on, and what follows from that. */
interface Sitting {
  /** Absent for a sitting on this computer. */
  departure?: Departure;
  /** What was asked, less what has to wait until the run is back. */
  how: Resumption;
  /** To be called once its opening is recorded. */
  opened(journal: Journal): void;
}

export class Dispatcher {
  courier?: Courier;

  constructor(private readonly engine: Sender) {}

  /** Refuses a chain in which no agent could start, on the computer that the run is for. */
  async settle(spec: RunSpec): Promise<RunSettings> {
    const { host } = spec.overrides;
    if (!host) return requireAgents(this.engine.home, spec, await this.engine.env);
    if (!this.courier) throw new Problem('This run cannot be sent to another computer.');
    return this.courier.settle(spec, host);
  }

  /** Brings the run back, if it has halted on another computer. */
  async recall(project: string, run: string): Promise<void> {
    if (this.engine.runs(project).isAway(run)) await this.courier?.recall({ project, run });
  }

  /** Follows a run that is away. */
  async attend(project: string, run: string): Promise<{ id: string }> {
    await this.courier?.attend({ project, run });
    return { id: run };
  }

  /** As the engine's `launch`, for a sitting on another computer. */
  async dispatch(expected: RunState, departure: Departure, needs: Need[], open: Opening): Promise<{ id: string }> {
    const [{ id, project }, { engine }] = [expected.spec, this];
    const [runs, { home }] = [engine.runs(project), engine];
    const held = [await engine.takeFor(project, expected, needs)];
    try {
      held.unshift(claim(runs.lockFolder, id));
      rememberProject(home, project);
      const runFolder = runs.folderOf(id);
      const journal = await open(runFolder, (event, before, after) => {
        if (before && after.permits.length > before.permits.length) addPermits(home, project, after.permits);
        engine.announce(event, before, after);
      });
      journal.close();
      const isAlone = runs.list().runs.every((run) => run.id === id || run.away || !isActive(run.status));
      const context = { state: journal.state, runFolder, home, env: await engine.env };
      await withLock(runs.lockFolder, 'beginning', () =>
        recordDeparture(context, departure, { needs, isAlone, isAttended: engine.person?.find !== undefined }),
      );
    } finally {
      for (const release of held) release();
    }
    return this.attend(project, id);
  }
}

export function nextSitting(state: RunState, runFolder: string, asked: Resumption): Sitting {
  if (visitOf(runFolder)?.isReturned)
    throw new Problem('This run has gone back to the computer that sent it.', 'conflict');
  const owesAdding = hasMark(runFolder, 'owes-adding') && state.deliver === 'branch';
  const host = hostOfSitting(state, asked, owesAdding);
  if (asked.overrides?.host !== undefined) requireMovable(state, asked.overrides.host);
  if (!host)
    return {
      how: asked,
      opened: () => {
        if (deliveryAsked(asked)) setMark(runFolder, 'owes-adding', false);
      },
    };
  return {
    departure: { host, deliver: deliveryAsked(asked) ?? (owesAdding ? 'merge' : state.deliver) },
    how: withoutAdding(asked),
    opened: (journal) => {
      if (journal.state.deliver === 'merge') journal.append({ type: 'delivery-chosen', deliver: 'branch' });
    },
  };
}

/** Who takes the run's interactive tries. If a command has sent it, nobody would see a stage that waits for typing. */
export function personFor(person: Person | undefined, runFolder: string, journal: Journal): Person | undefined {
  if (!person || visitOf(runFolder)?.isAttended !== false) return person;
  return {
    canAttend: () => journal.state.tasks.some(({ step }) => step?.kind === 'turn' && step.isTakeover),
    attend: (folder, controls) => person.attend(folder, controls),
  };
}
