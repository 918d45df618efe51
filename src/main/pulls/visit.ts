// One pull request, for as long as one round of work on it lasts.

import { setTimeout as sleep } from 'node:timers/promises';
import { Problem } from '../../core/problem';
import { effectOf } from '../../core/run/pulls/judging';
import type { Pull, PullCommand } from '../../core/run/pulls/model';
import { pullOf } from '../../core/run/pulls/pull';
import type { RunState } from '../../core/run/state';
import { journalPath } from '../engine/journal';
import type { Connection } from '../forges/forges';
import { visitOf } from '../runs/away';
import type { Engine } from '../runs/engine';
import { recordPull } from '../runs/pulls';
import type { Environment } from '../system/environment';
import { sizeOf } from '../system/files';
import type { Checkout } from '../system/git/git';
import { RETRY_MS, tokenOf } from '../system/lock';
import { projectCheckout, type RunContext } from '../workspace/places';

const RECORDING_TRIES = 10;

/** A fact about the pull request at hand. */
type Own<Fact = PullCommand> = Fact extends { pull: string } ? Omit<Fact, 'pull'> : never;

/** Another process, or the person, may have the journal of a halted run for a moment. */
export async function recordPatiently(engine: Engine, project: string, run: string, fact: PullCommand): Promise<void> {
  for (let tries = 1; ; tries += 1) {
    try {
      await recordPull(engine, project, run, fact);
      return;
    } catch (error) {
      if (!(error instanceof Problem) || error.kind !== 'conflict' || tries === RECORDING_TRIES) throw error;
      await sleep(RETRY_MS);
    }
  }
}

/** A run whose state is always the newest, since its driver may go on while the forge is asked. */
export class TendedRun implements RunContext {
  readonly runFolder: string;
  private loaded?: { size: number; state: RunState };

  constructor(
    readonly engine: Engine,
    readonly project: string,
    readonly id: string,
    readonly env: Environment,
    readonly closing: AbortSignal,
  ) {
    this.runFolder = engine.runs(project).locate(id);
  }

  get state(): RunState {
    const going = this.engine.going(this.id);
    if (going) return going.driver.state;
    const size = sizeOf(journalPath(this.runFolder));
    if (this.loaded?.size !== size) this.loaded = { size, state: this.engine.runs(this.project).load(this.id) };
    return this.loaded.state;
  }

  get isDrivenElsewhere(): boolean {
    const runs = this.engine.runs(this.project);
    return (
      (runs.driverOf(this.id) ?? process.pid) !== process.pid ||
      runs.isAway(this.id) ||
      Boolean(visitOf(this.runFolder))
    );
  }

  async record(fact: PullCommand): Promise<void> {
    this.closing.throwIfAborted();
    if (effectOf(this.state, fact) !== 'none') await recordPatiently(this.engine, this.project, this.id, fact);
  }
}

export class Visit {
  constructor(
    readonly run: TendedRun,
    readonly branch: string,
    readonly connection: Connection,
  ) {}

  get state(): RunState {
    return this.run.state;
  }

  get pull(): Pull {
    return pullOf(this.state, this.branch);
  }

  get checkout(): Checkout {
    return projectCheckout(this.run);
  }

  record(fact: Own): Promise<void> {
    return this.run.record({ ...fact, pull: this.branch });
  }

  /** For a marker. It is made of things that the forge never sees, so nobody there can post it ahead of us. */
  stampOf(subject: string): string {
    return tokenOf([this.run.project, this.run.id, this.state.startedAt, this.branch, subject].join('\n'));
  }
}
