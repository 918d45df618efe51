// Decides when this process sees to which run's pull requests.

import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { RunRef } from '../../core/api/desktop';
import { isStuck } from '../../core/run/pulls/news';
import { isReady, pullSummariesOf } from '../../core/run/pulls/standing';
import { isActive, type RunState } from '../../core/run/state';
import { journalPath } from '../engine/journal';
import { pollMs } from '../forges/poll-pace';
import { visitOf } from '../runs/away';
import type { ActiveRun, Engine } from '../runs/engine';
import { attempt } from '../system/attempt';
import { causeOf } from '../system/files';
import { claim, liveClaims, type Release, withLock } from '../system/lock';
import { baseFinder } from './base';
import { pauseAfterQuiet, pauseAfterTrouble } from './pace';
import type { Terms } from './round';
import { TendedRun } from './visit';
import { watchedRuns } from './watched';

const TICK_MS = 500;
const MOST_AT_ONCE = 4;
const CLOSING_MS = 3000;

interface Charge extends RunRef {
  /** This process drives it, until the round after its halt has been queued. */
  driven?: { active: ActiveRun; halted: Promise<unknown> };
  /** The last of its rounds that have begun or wait to. */
  round?: Promise<void>;
  nextAt: number;
  /** A command stays for it. */
  isFollowed?: boolean;
  /** Of the claim that keeps other hosts from watching it too. */
  release?: Release;
  /** By branch. */
  retries: Map<string, { failures: number; at: number }>;
  problem?: string;
}

const tenders = new WeakMap<Engine, Tender>();

export function tenderOf(engine: Engine): Tender | undefined {
  return tenders.get(engine);
}

/** It tends the runs that its engine drives and, once told to, those of every project. */
export class Tender {
  /** By the run's id. */
  private readonly charges = new Map<string, Charge>();
  private readonly closing = new AbortController();
  /** Apart from a project's claims, any of which keeps its upkeep waiting. */
  private readonly claims: string;
  private timer?: NodeJS.Timeout;
  private everywhere?: { runs: RunRef[]; listedAt: number };
  private log: (line: string) => void = console.error;

  constructor(private readonly engine: Engine) {
    this.claims = join(engine.home, 'tending');
    engine.findBase = baseFinder(engine.forges);
    tenders.set(engine, this);
  }

  attend(active: ActiveRun): void {
    const { deliver, spec } = active.driver.state;
    if (deliver !== 'pr' || visitOf(this.engine.runs(spec.project).folderOf(spec.id))) return;
    const charge = this.chargeOf({ project: spec.project, run: spec.id });
    const halted = active.finished
      .catch(() => undefined)
      .then(() => {
        if (charge.driven?.active === active) charge.driven = undefined;
        void this.queue(charge, { mends: Boolean(this.everywhere || charge.isFollowed) });
      });
    charge.driven = { active, halted };
    this.startTicking();
  }

  /** For a run that is back from another computer: what follows the halt of one that was driven here. */
  takeUp(ref: RunRef): void {
    const charge = this.chargeOf(ref);
    void this.queue(charge, { mends: Boolean(this.everywhere || charge.isFollowed) });
  }

  /** For a host that stays up. */
  watchAll(log = this.log): void {
    this.log = log;
    this.everywhere ??= { runs: [], listedAt: 0 };
    this.startTicking();
  }

  /** Does what is due now, however recently that met trouble. A mend that it begins goes on afterwards. */
  look(ref: RunRef): Promise<void> {
    const charge = this.chargeOf(ref);
    charge.retries.clear();
    return this.queue(charge, { mends: true, isAsked: true });
  }

  /** Resolves once this process neither drives the run nor has anything left to send for it. */
  async whenIdle(ref: RunRef): Promise<void> {
    const charge = this.chargeOf(ref);
    while (charge.driven || charge.round) await (charge.driven?.halted ?? charge.round);
  }

  /** Watches and mends until each pull request has ended or needs the person. */
  async follow(ref: RunRef, signal: AbortSignal): Promise<void> {
    const charge = Object.assign(this.chargeOf(ref), { isFollowed: true });
    signal.addEventListener('abort', () => Object.assign(charge, { isFollowed: false }));
    while (!signal.aborted) {
      await this.queue(charge, { mends: true });
      await this.whenIdle(ref);
      const state = this.engine.runs(ref.project).load(ref.run);
      if (!isActive(state.status) && pullSummariesOf(state).every((pull) => !pull.isWatched || isStuck(pull))) break;
      await sleep(Math.max(0, charge.nextAt - Date.now()), undefined, { signal }).catch(() => undefined);
    }
  }

  /** It records and resumes nothing afterwards. A request that is under way is as safe to leave as in a crash. */
  async close(): Promise<void> {
    this.closing.abort();
    clearInterval(this.timer);
    const charges = [...this.charges.values()];
    await Promise.race([Promise.all(charges.map(({ round }) => round)), sleep(CLOSING_MS, undefined, { ref: false })]);
    for (const { release } of charges) release?.();
  }

  private chargeOf({ project, run }: RunRef): Charge {
    const charge = this.charges.get(run) ?? { project, run, nextAt: 0, retries: new Map() };
    this.charges.set(run, charge);
    return charge;
  }

  private startTicking(): void {
    if (!this.closing.signal.aborted)
      this.timer ??= setInterval(() => this.tick(), Math.min(TICK_MS, pollMs())).unref();
  }

  /** The clock is compared and no timer is set, since timers stand still while the computer sleeps. */
  private tick(): void {
    const now = Date.now();
    for (const charge of this.charges.values()) {
      const state = this.engine.going(charge.run)?.driver.state;
      if (!state?.pulls.length || charge.round) continue;
      if (charge.nextAt <= now || (!charge.problem && hasNewWork(state)))
        void this.queue(charge, { mends: Boolean(this.everywhere || charge.isFollowed || !state.isTending) });
    }
    if (!this.everywhere) return;
    if (Math.abs(now - this.everywhere.listedAt) >= pollMs())
      this.everywhere = { runs: watchedRuns(this.engine.home), listedAt: now };
    const charges = this.everywhere.runs.map((ref) => this.chargeOf(ref));
    const free = Math.max(0, MOST_AT_ONCE - charges.filter(({ round }) => round).length);
    const due = charges.filter(({ round, driven, nextAt }) => !round && !driven && nextAt <= now);
    for (const charge of due.sort((a, b) => a.nextAt - b.nextAt).slice(0, free)) {
      if (attempt(() => this.isWatchedElsewhere(charge))) charge.nextAt = now + pollMs();
      else void this.queue(charge, { mends: true });
    }
  }

  private isWatchedElsewhere(charge: Charge): boolean {
    const isTaken = liveClaims(this.claims).some(
      ({ pid, purpose }) => pid !== process.pid && purpose === `watch-${charge.run}`,
    );
    if (isTaken) this.hold(charge, false);
    return isTaken;
  }

  private hold(charge: Charge, isHeld: boolean): void {
    if (!isHeld) charge.release?.();
    charge.release = isHeld ? (charge.release ?? claim(this.claims, `watch-${charge.run}`)) : undefined;
  }

  /** Never rejects. */
  private queue(charge: Charge, terms: Omit<Terms, 'mayRetry'>): Promise<void> {
    const round: Promise<void> = (charge.round ?? Promise.resolve())
      .then(() =>
        this.closing.signal.aborted ? undefined : withLock(this.claims, charge.run, () => this.tend(charge, terms)),
      )
      .catch((error: unknown) => {
        const problem = `The pull requests of run ${charge.run} could not be looked after: ${causeOf(error)}`;
        if (problem !== charge.problem && !this.closing.signal.aborted) this.log(problem);
        Object.assign(charge, { problem, nextAt: Date.now() + pollMs() });
      })
      .finally(() => {
        if (charge.round === round) charge.round = undefined;
      });
    charge.round = round;
    return round;
  }

  private async tend(charge: Charge, terms: Omit<Terms, 'mayRetry'>): Promise<void> {
    const { engine, closing } = this;
    const run = new TendedRun(engine, charge.project, charge.run, await engine.env, closing.signal);
    const waiting = new Set([...charge.retries].flatMap(([branch, { at }]) => (at > Date.now() ? branch : [])));
    const { tendRun } = await import('./round');
    await tendRun(run, { ...terms, mayRetry: ({ branch }) => !waiting.has(branch) });
    if (closing.signal.aborted) return;

    const [{ state }, now] = [run, Date.now()];
    for (const { branch, trouble } of state.pulls) {
      const failures = (charge.retries.get(branch)?.failures ?? 0) + 1;
      if (!trouble) charge.retries.delete(branch);
      else if (!waiting.has(branch))
        charge.retries.set(branch, { failures, at: now + pauseAfterTrouble(trouble, failures) });
    }
    charge.problem = undefined;
    charge.nextAt = now + pauseAfterQuiet(now - statSync(journalPath(run.runFolder)).mtimeMs);
    // A host that has no token leaves the run to one that has.
    const canWatch = pullSummariesOf(state).some(({ isWatched, standing }) => isWatched && standing !== 'token');
    this.hold(charge, canWatch && Boolean(this.everywhere || charge.isFollowed));
  }
}

function hasNewWork(state: RunState): boolean {
  return state.pulls.some(
    (pull) =>
      pull.unpushed.length > 0 &&
      !pull.trouble &&
      !pull.isUnwatched &&
      pull.seen?.state !== 'closed' &&
      isReady(state, pull),
  );
}
