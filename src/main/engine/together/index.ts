// One run among all the others. What they share is in the data folder, so it holds across processes and outlives none.
import { chainsOf } from '../../../core/run/chain';
import { decide } from '../../../core/run/decide';
import type { Decision, Room } from '../../../core/run/decision';
import type { Fact, RunEvent, Shortage } from '../../../core/run/events';
import { depthOf } from '../../../core/run/stack/line';
import type { RunState } from '../../../core/run/state';
import type { Environment } from '../../system/environment';
import type { Release } from '../../system/lock';
import { admit, joinQueue } from './agent-queue';
import { type Ticket, takeTicket } from './landing-queue';
import { ceilingOf, leftToday, noteSpent } from './limits';
import { rateLimitPath, readRateLimit, tellRateLimit } from './rate-limits';

export class Together {
  /** By job. */
  private readonly tries = new Map<number, Release>();
  private leaveQueue?: Release;
  private ticket?: Ticket & { isUsed?: boolean; stacked?: number };

  constructor(
    private readonly home: string,
    private readonly env: Environment,
    private readonly runFolder: string,
  ) {}

  /** What `decide` says, given what the other runs leave room for. Whatever the decision needs is held for it. */
  decide(state: RunState, now: number): Decision {
    const learned = this.learn(state, now);
    if (learned) return { kind: 'record', fact: learned };
    const room: Room = { tries: true, landing: true, stacking: true };
    let shortage: Shortage | undefined;
    for (;;) {
      const decision = decide(state.spec.flow, state, now, room);
      const fact = decision.kind === 'record' && decision.fact.type === 'step-started' ? decision.fact : undefined;
      if (fact?.step.kind === 'turn' && !fact.step.isTakeover) {
        const { session, budgetUsd } = fact.step;
        const left = Math.min(leftToday(this.home), (ceilingOf(this.runFolder) ?? Infinity) - state.spentUsd);
        const admission = admit(this.home, { id: state.spec.id, startedAt: state.startedAt }, session, budgetUsd, left);
        if (typeof admission === 'string') {
          [shortage, room.tries] = [admission, false];
          continue;
        }
        this.tries.set(session, admission.release);
        return { kind: 'record', fact: { ...fact, step: { ...fact.step, budgetUsd: admission.budgetUsd } } };
      }
      // No other run lands on a pull request of this one.
      if (fact?.step.kind === 'merge' && state.deliver !== 'pr') {
        this.ticket ??= takeTicket(this.home, state);
        room.landing = this.ticket.isUsed = this.ticket.isFirst();
        if (!room.landing) continue;
        if (fact.step.on) {
          // Once a turn has had a full stack, it runs out for whoever waits.
          const stacked = (this.ticket.stacked ?? 0) + 1;
          room.stacking = stacked < depthOf(state.spec.flow) || !this.ticket.isAwaited();
          if (!room.stacking) continue;
          this.ticket.stacked = stacked;
        }
      }
      return decision.kind === 'wait' ? (this.wait(state, shortage, room) ?? decision) : decision;
    }
  }

  /** Tells the others what an event means for them, and gives back what the run no longer needs. */
  notice(event: RunEvent, before: RunState, after: RunState): void {
    if (after.spentUsd !== before.spentUsd) noteSpent(this.home, after.spentUsd - before.spentUsd);
    if (after.outages !== before.outages) this.tell(event, before, after);
    for (const [session, release] of this.tries) {
      if (after.jobs[session - 1]?.status === 'running') continue;
      release();
      this.tries.delete(session);
    }
    const isLanding = after.tasks.some(
      (task) => task.step?.kind === 'merge' || task.stacked || (task.merge && task.status === 'running'),
    );
    if (this.ticket?.isUsed && !isLanding) this.dropTicket();
  }

  leave(): void {
    for (const release of this.tries.values()) release();
    this.leaveQueue?.();
    this.dropTicket();
  }

  /** Stands in the queues for what the run lacks, and in no other. Gives the fact that says so, if it is news. */
  private wait(state: RunState, shortage: Shortage | undefined, room: Room): Decision | undefined {
    if (room.landing && !this.ticket?.isUsed) this.dropTicket();
    if (shortage === 'agents') {
      this.leaveQueue ??= joinQueue(this.home, { id: state.spec.id, startedAt: state.startedAt });
    } else {
      this.leaveQueue?.();
      this.leaveQueue = undefined;
    }
    return shortage === state.shortage ? undefined : { kind: 'record', fact: { type: 'run-queued', shortage } };
  }

  private dropTicket(): void {
    this.ticket?.release();
    this.ticket = undefined;
  }

  private learn({ spec, settings, outages }: RunState, now: number): Fact | undefined {
    for (const agent of new Set(chainsOf(spec.flow, settings).flat())) {
      const limit = readRateLimit(rateLimitPath(this.home, agent, settings, this.env));
      const known = outages[agent] ? (outages[agent].until ?? Infinity) : 0;
      if (limit.until > Math.max(now, known)) return { type: 'limit-learned', agent, ...limit };
    }
    return undefined;
  }

  /** A limit that the person has told this run to try again is in doubt for all. */
  private tell(event: RunEvent, before: RunState, { outages, settings }: RunState): void {
    for (const agent of event.type === 'limit-learned' ? [] : Object.keys({ ...before.outages, ...outages })) {
      const { message = '', until } = outages[agent] ?? {};
      if (until !== before.outages[agent]?.until)
        tellRateLimit(rateLimitPath(this.home, agent, settings, this.env), until ? { message, until } : undefined);
    }
  }
}
