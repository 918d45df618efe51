import { useState } from 'react';
import type { Job, RunState } from '../../../../core/run/state';
import { laneOf, slotName } from '../../../../core/run/task';
import { tellingCheck } from '../checkRounds';
import { type Delay, delaysOf } from '../delays';

const CHECKS = 'checks';
/** Besides a pane, these can be maximised: all of the terminals, and whichever of them is active. */
export const GRID = 'grid';
const ACTIVE = 'active';

export interface Sizing {
  isMaximised: boolean;
  toggle: () => void;
}

export interface TerminalPaneModel {
  /** An agent's slot name, or `checks`. */
  id: string;
  kind: 'agent' | 'checks';
  jobs: Job[];
  shown?: Job;
  /** What its next try is held back for. */
  delay?: Delay;
  /** The person chose an earlier job, so the pane does not move on to a new one. */
  isPinned: boolean;
  /** `undefined` follows the latest again. */
  pin: (session: number | undefined) => void;
  sizing: Sizing;
  /** The same for every pane. */
  view: { isFollowing: boolean; toggleFollowing: () => void; grid: Sizing };
}

interface Panes {
  terminals: TerminalPaneModel[];
  sizingOf: (id: string) => Sizing;
  openJob: (id: number) => void;
}

function paneOf(job: Job): string {
  return job.kind === 'check' ? CHECKS : slotName(job.slot);
}

/** Once set-up or the hooks have passed, what the agent said matters more than what they printed. */
function tellingWork(jobs: Job[]): Job | undefined {
  return jobs.findLast(({ kind, status }) => kind === 'turn' || status !== 'passed') ?? jobs.at(-1);
}

/** Where the person is wanted; or else the newest work, with an agent's try before a check. */
function activeJob({ jobs }: RunState): Job | undefined {
  const running = jobs.filter(({ status }) => status === 'running');
  return (
    running.find(({ wait }) => wait) ??
    running.find(({ interactive }) => interactive) ??
    running.findLast(({ kind }) => kind === 'turn') ??
    running.at(-1) ??
    jobs.at(-1)
  );
}

/**
 * A pane for each agent that has started and one for the checks, with the job that each shows. A replay has
 * those of the `whole` run throughout, so that a seek neither moves panes nor opens terminals.
 */
export function usePanes(state: RunState, whole: RunState): Panes {
  const [pins, setPins] = useState<Record<string, number | undefined>>({});
  const [choice, setMaximised] = useState<string>();
  const isFollowing = choice === ACTIVE;
  const active = isFollowing ? activeJob(state) : undefined;
  const maximised = isFollowing ? (active ? paneOf(active) : slotName(1)) : choice;
  const sizingOf = (id: string): Sizing => ({
    isMaximised: maximised === id,
    toggle: () => setMaximised(maximised === id ? undefined : id),
  });

  const view = {
    isFollowing,
    toggleFollowing: (): void => {
      if (!isFollowing) setPins({});
      setMaximised(isFollowing ? undefined : ACTIVE);
    },
    grid: sizingOf(GRID),
  };

  const delays = new Map(delaysOf(state, state.updatedAt).map((delay) => [slotName(laneOf(delay.task)), delay]));
  const groups = new Map<string, Job[]>([
    [slotName(1), []],
    [CHECKS, []],
  ]);
  for (const id of [...delays.keys(), ...whole.jobs.map(paneOf)]) groups.set(id, []);
  for (const job of state.jobs) groups.get(paneOf(job))?.push(job);

  const terminals = [...groups]
    .sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }))
    .map(([id, jobs]): TerminalPaneModel => {
      const pinned = jobs.find((job) => job.id === pins[id]);
      const latest =
        jobs.find(({ status }) => status === 'running') ??
        (id === CHECKS ? tellingCheck(state, jobs) : tellingWork(jobs));
      return {
        id,
        kind: id === CHECKS ? 'checks' : 'agent',
        jobs,
        shown: pinned ?? latest,
        delay: delays.get(id),
        isPinned: pinned !== undefined,
        pin: (session) => setPins({ ...pins, [id]: session === latest?.id ? undefined : session }),
        sizing: sizingOf(id),
        view,
      };
    });

  const openJob = (id: number): void => {
    const pane = terminals.find(({ jobs }) => jobs.some((job) => job.id === id));
    pane?.pin(id);
    if (maximised && maximised !== GRID) setMaximised(pane?.id);
  };
  return { terminals, sizingOf, openJob };
}
