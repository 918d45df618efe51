import { useState } from 'react';
import { laneOf, type RunState, type Session, slotName } from '../../../../core/run/state';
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
  sessions: Session[];
  shown?: Session;
  /** What its next try is held back for. */
  delay?: Delay;
  /** The person chose an earlier session, so the pane does not move on to a new one. */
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
  openSession: (id: number) => void;
}

function paneOf(session: Session): string {
  return session.kind === 'check' ? CHECKS : slotName(session.slot);
}

/** Once set-up or the hooks have passed, what the agent said matters more than what they printed. */
function tellingWork(sessions: Session[]): Session | undefined {
  return sessions.findLast(({ kind, status }) => kind === 'turn' || status !== 'passed') ?? sessions.at(-1);
}

/** Where the person is wanted; or else the newest work, with an agent's try before a check. */
function activeSession({ sessions }: RunState): Session | undefined {
  const running = sessions.filter(({ status }) => status === 'running');
  return (
    running.find(({ wait }) => wait) ??
    running.find(({ interactive }) => interactive) ??
    running.findLast(({ kind }) => kind === 'turn') ??
    running.at(-1) ??
    sessions.at(-1)
  );
}

/**
 * A pane for each agent that has started and one for the checks, with the session that each shows. A replay has
 * those of the `whole` run throughout, so that a seek neither moves panes nor opens terminals.
 */
export function usePanes(state: RunState, whole: RunState): Panes {
  const [pins, setPins] = useState<Record<string, number | undefined>>({});
  const [choice, setMaximised] = useState<string>();
  const isFollowing = choice === ACTIVE;
  const active = isFollowing ? activeSession(state) : undefined;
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
  const groups = new Map<string, Session[]>([
    [slotName(1), []],
    [CHECKS, []],
  ]);
  for (const id of [...delays.keys(), ...whole.sessions.map(paneOf)]) groups.set(id, []);
  for (const session of state.sessions) groups.get(paneOf(session))?.push(session);

  const terminals = [...groups]
    .sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }))
    .map(([id, sessions]): TerminalPaneModel => {
      const pinned = sessions.find((session) => session.id === pins[id]);
      const latest =
        sessions.find(({ status }) => status === 'running') ??
        (id === CHECKS ? tellingCheck(state, sessions) : tellingWork(sessions));
      return {
        id,
        kind: id === CHECKS ? 'checks' : 'agent',
        sessions,
        shown: pinned ?? latest,
        delay: delays.get(id),
        isPinned: pinned !== undefined,
        pin: (session) => setPins({ ...pins, [id]: session === latest?.id ? undefined : session }),
        sizing: sizingOf(id),
        view,
      };
    });

  const openSession = (id: number): void => {
    const pane = terminals.find(({ sessions }) => sessions.some((session) => session.id === id));
    pane?.pin(id);
    if (maximised && maximised !== GRID) setMaximised(pane?.id);
  };
  return { terminals, sizingOf, openSession };
}
