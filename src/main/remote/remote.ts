// All that a host does for runs and schedules on other computers.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { RunRef } from '../../core/api/desktop';
import { ComputerTrouble } from '../../core/computers/trouble';
import { Problem } from '../../core/problem';
import type { RunSettings, RunSpec } from '../../core/run/spec';
import { isActive } from '../../core/run/state';
import { tenderOf } from '../pulls/tender';
import { type Away, awayIn, awayOf, type Courier, isAway, setMark } from '../runs/away';
import type { Engine } from '../runs/engine';
import { attempt } from '../system/attempt';
import { entriesIn } from '../system/folders';
import { Following } from './following';
import { Links } from './links';
import { SchedulesElsewhere } from './schedules';
import { remoteFolder, settleThere } from './sending';

const TICK_MS = 1000;
/** A tick this late means that the computer has slept. */
const SLEPT_MS = 10_000;
const POLL_MS = 50;

const remotes = new WeakMap<Engine, Remote>();

/** A rehearsal's engine has none. */
export function remoteOf(engine: Engine): Remote {
  const remote = remotes.get(engine);
  if (!remote) throw new Problem('A rehearsal stays on this computer.');
  return remote;
}

export class Remote implements Courier {
  readonly links: Links;
  readonly schedules: SchedulesElsewhere;
  /** Hears of each run that this process sends, or is asked to go on with while it is away. */
  onAttend?: (ref: RunRef) => void;
  private readonly followed = new Map<string, Following>();
  private readonly closing = new AbortController();
  private waking = new AbortController();
  private timer?: NodeJS.Timeout;
  private tickedAt = 0;
  private staysUp = false;

  constructor(private readonly engine: Engine) {
    this.links = new Links(engine);
    this.schedules = new SchedulesElsewhere(engine, this.links, (ref) => this.follow(ref).caughtUp);
    engine.dispatcher.courier = this;
    remotes.set(engine, this);
  }

  settle(spec: RunSpec, host: string): Promise<RunSettings> {
    return settleThere({ engine: this.engine, host, call: this.links.to(host) }, spec);
  }

  async attend(ref: RunRef): Promise<void> {
    this.onAttend?.(ref);
    await this.until(ref, (away) => away.stage !== 'sending' || away.lostAt !== undefined);
  }

  async recall(ref: RunRef): Promise<void> {
    const runs = this.engine.runs(ref.project);
    const [folder, isGoing] = [runs.folderOf(ref.run), (): boolean => isActive(runs.load(ref.run).status)];
    if (isGoing()) return;
    // The record may tell of a cut that is over.
    await this.links.to(awayOf(folder)?.host ?? '')((api) => api.board.read());
    setMark(folder, 'wanted-back', true);
    await this.whileReached(ref, () => !isAway(folder) || isGoing()).finally(() =>
      setMark(folder, 'wanted-back', false),
    );
  }

  async stop(ref: RunRef): Promise<void> {
    const folder = this.engine.runs(ref.project).folderOf(ref.run);
    if (await this.passOn(ref, ['runs', 'stop'], ref)) await this.whileReached(ref, () => !isAway(folder));
  }

  /** Has the driver there do what is asked. False once the run is back, so that it is for this computer to do. */
  async passOn(ref: RunRef, [group = '', name = '']: readonly string[], input: object): Promise<boolean> {
    const runs = this.engine.runs(ref.project);
    // Keys come fast, and in an order that waiting could change.
    if (group !== 'sessions') {
      await this.until(ref, (away) => away.stage !== 'sending' || away.lostAt !== undefined);
      await this.engine.dispatcher.recall(ref.project, ref.run);
    }
    const away = awayOf(runs.folderOf(ref.run));
    if (!away || away.stage === 'back') return false;
    if (!away.there) throw new ComputerTrouble('unreachable', away.host);
    const asked = { ...input, project: away.there };
    await this.links.to(away.host)((api) => Reflect.get(Reflect.get(api, group), name)(asked));
    if (away.lostAt) this.wake();
    return true;
  }

  async giveUp(ref: RunRef): Promise<void> {
    const folder = this.engine.runs(ref.project).locate(ref.run);
    if (!awayOf(folder)?.lostAt) throw new Problem('That computer is in reach. Stop the run instead.', 'conflict');
    setMark(folder, 'given-up', true);
    this.wake();
    await this.until(ref, () => false);
  }

  /** For a command: brings the project's runs up to date where it can, and delivers those that are back. */
  async catchUp(project: string): Promise<void> {
    if (!existsSync(remoteFolder(this.engine.home))) return;
    const before = awayIn(this.engine.runs(project).runsFolder);
    const found = await this.schedules.sync(project);
    await Promise.all(
      [...before, ...found].map((ref) => this.follow(ref).caughtUp.then(() => this.whenDelivered(ref))),
    );
    if (found.length || before.some(({ isFound }) => isFound)) await this.schedules.sync(project);
  }

  async whenDelivered(ref: RunRef): Promise<void> {
    await this.engine.going(ref.run)?.finished.catch(() => undefined);
    await tenderOf(this.engine)?.whenIdle(ref);
  }

  /** Follows every run that is away, in all projects. */
  stayUp(): void {
    this.staysUp = true;
    this.keepTicking();
  }

  wake(): void {
    this.waking.abort();
    this.waking = new AbortController();
  }

  /** The runs go on there. */
  async close(): Promise<void> {
    this.closing.abort();
    clearInterval(this.timer);
    this.wake();
    this.links.close();
    await Promise.allSettled([...this.followed.values()].map(({ ended }) => ended));
  }

  follow({ project, run }: RunRef): Following {
    const { engine, links, closing } = this;
    const pause = (ms: number): Promise<void> =>
      closing.signal.aborted
        ? Promise.resolve()
        : sleep(ms, undefined, { signal: this.waking.signal }).catch(() => undefined);
    const known = this.followed.get(run);
    if (known) return known;
    const following = new Following({ engine, links, closing: closing.signal, pause }, { project, run });
    this.followed.set(run, following);
    void following.ended.catch(() => undefined).then(() => this.followed.delete(run));
    this.keepTicking();
    return following;
  }

  /** It goes by the record, since another process may be the one that follows the run. */
  private async until(ref: RunRef, isSo: (away: Away) => boolean): Promise<void> {
    const folder = this.engine.runs(ref.project).folderOf(ref.run);
    for (let away = awayOf(folder); away && !this.closing.signal.aborted; away = awayOf(folder)) {
      this.follow(ref);
      if (isSo(away)) return;
      await sleep(POLL_MS);
    }
  }

  private whileReached(ref: RunRef, isSo: () => boolean): Promise<void> {
    const deadline = Date.now() + 2 * SLEPT_MS;
    this.wake();
    return this.until(ref, ({ host, lostAt }) => {
      if (lostAt && Date.now() > deadline) throw new ComputerTrouble('unreachable', host);
      return isSo();
    });
  }

  private keepTicking(): void {
    if (this.timer || this.closing.signal.aborted) return;
    this.tickedAt = Date.now();
    this.timer = setInterval(() => attempt(() => this.tick()), TICK_MS).unref();
  }

  private tick(): void {
    const [{ home }, hasSlept] = [this.engine, Date.now() - this.tickedAt > SLEPT_MS];
    this.tickedAt = Date.now();
    if (hasSlept) {
      this.links.drop();
      this.wake();
    }
    if (!this.staysUp || !existsSync(remoteFolder(home))) return;
    for (const { path } of entriesIn(join(home, 'projects')))
      for (const away of awayIn(join(home, 'projects', path, 'runs'))) if (existsSync(away.project)) this.follow(away);
    this.schedules.keepFresh(hasSlept);
  }
}
