// Sees one run through its stay on another computer. One process does so at a time, and any other can take over.
import { ORPCError } from '@orpc/client';
import type { RunRef } from '../../core/api/desktop';
import { ComputerTrouble } from '../../core/computers/trouble';
import { Unbelievable } from '../../core/remote/intake';
import { staysThere } from '../../core/remote/placing';
import { isActive } from '../../core/run/state';
import { type Away, awayOf, hasMark, saveAway } from '../runs/away';
import type { Engine } from '../runs/engine';
import { causeOf } from '../system/files';
import { type Release, takeLock } from '../system/lock';
import { tellIssues } from '../tasks/issues/tell';
import { bringBack, giveUp, settleIn } from './homecoming';
import type { Links } from './links';
import { RunMirror } from './mirror';
import { type Errand, handOver, remoteLocks } from './sending';

const PAUSES_MS = [250, 1000, 2000, 4000, 8000, 15_000];
const MOST_FAILED_SENDINGS = 3;
const TURN_MS = 500;

export interface Surroundings {
  engine: Engine;
  links: Links;
  closing: AbortSignal;
  /** Ends early when there is a reason to try again at once. */
  pause(ms: number): Promise<void>;
}

export class Following {
  /** The run is as it is there, or that cannot be had for now, or another process sees to it. */
  readonly caughtUp: Promise<void>;
  readonly ended: Promise<void>;
  private tellCaughtUp = (): void => undefined;
  private readonly folder: string;
  private mirror?: RunMirror;
  private failures = 0;
  private failedSendings = 0;

  constructor(
    private readonly around: Surroundings,
    private readonly ref: RunRef,
  ) {
    this.folder = around.engine.runs(ref.project).folderOf(ref.run);
    this.caughtUp = new Promise((resolve) => {
      this.tellCaughtUp = resolve;
    });
    this.ended = this.follow().finally(this.tellCaughtUp);
  }

  private async follow(): Promise<void> {
    const { engine, closing, pause } = this.around;
    const purpose = `follow-${this.ref.run}`;
    let release: Release | undefined;
    try {
      for (let away = awayOf(this.folder); away && !closing.aborted; away = awayOf(this.folder)) {
        if (release) {
          await this.step(away).catch((error: unknown) => this.fail(error));
          continue;
        }
        const lock = takeLock(remoteLocks(engine.home), purpose, (all) => all.find((each) => each.purpose === purpose));
        if (typeof lock === 'function') release = lock;
        else {
          this.tellCaughtUp();
          await pause(TURN_MS * (0.5 + Math.random()));
        }
      }
    } finally {
      release?.();
    }
  }

  private async step(away: Away): Promise<void> {
    const { engine, links, pause } = this.around;
    const errand: Errand = { engine, host: away.host, call: links.to(away.host) };
    if (away.stage !== 'there') this.mirror = undefined;
    if (away.stage === 'back') return settleIn(engine, away);
    if (hasMark(this.folder, 'given-up'))
      return giveUp(
        engine,
        away,
        `You stopped waiting for ${away.host}. What was done there since is not in this run.`,
      );
    if (away.stage === 'sending') return saveAway(this.folder, await handOver(errand, away));

    this.mirror ??= new RunMirror(errand, away);
    const { mirror } = this;
    const had = mirror.length;
    const isLive = await mirror.advance();
    this.failures = 0;
    if (away.lostAt) saveAway(this.folder, { ...away, lostAt: undefined, trouble: undefined });
    if (mirror.length > had && !away.isFound) void tellIssues(engine, mirror.state);
    const stays = away.isFound && staysThere(mirror.state) && !hasMark(this.folder, 'wanted-back');
    if (!isLive && (!stays || isActive(mirror.state.status))) {
      if (!(await bringBack(errand, away, mirror))) await pause(TURN_MS);
    } else if (stays || isActive(mirror.state.status)) this.tellCaughtUp();
  }

  private async fail(error: unknown): Promise<void> {
    const { engine, links, closing, pause } = this.around;
    const away = awayOf(this.folder);
    this.mirror = undefined;
    if (!away || closing.aborted) return;
    const isOutOfReach = error instanceof ComputerTrouble;
    const isRefusal = error instanceof ORPCError && error.status < 500;
    const isHopeless =
      away.stage === 'sending'
        ? !isOutOfReach && (isRefusal || ++this.failedSendings >= MOST_FAILED_SENDINGS)
        : error instanceof Unbelievable || (isRefusal && ['NOT_FOUND', 'BAD_REQUEST'].includes(error.code));
    try {
      if (isHopeless) {
        const { there: project, run, host } = away;
        if (project)
          await links
            .to(host)((api) => api.runs.stop({ project, run }))
            .catch(() => undefined);
        return await giveUp(engine, away, `The run cannot go on on ${host}. ${causeOf(error)}`);
      }
      const trouble = isOutOfReach && error.trouble === 'unreachable' ? undefined : causeOf(error);
      if (!away.lostAt || trouble !== away.trouble)
        saveAway(this.folder, { ...away, lostAt: away.lostAt ?? Date.now(), trouble });
    } catch {
      // The disk may be full, or the project's folder gone. The next round meets that again.
    }
    this.tellCaughtUp();
    await pause(PAUSES_MS[Math.min(this.failures++, PAUSES_MS.length - 1)] ?? 0);
  }
}
