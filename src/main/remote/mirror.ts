// Keeps a run's folder here up with the one there. It only adds, so it goes on from wherever a cut has left it.
import { appendFileSync, chmodSync, existsSync, renameSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Sight, sightSchema } from '../../core/api/remote';
import { admit, Unbelievable } from '../../core/remote/intake';
import { canBeAddedNow } from '../../core/remote/placing';
import type { RunState } from '../../core/run/state';
import { JournalReader, journalPath } from '../engine/journal';
import { ceilingFor, noteSpent } from '../engine/together/limits';
import { type Away, hasMark } from '../runs/away';
import { sizeOf, stagingPath } from '../system/files';
import { existing } from '../system/git/commits';
import { unpackObjects } from '../system/git/sending';
import { makePrivateFolder, PRIVATE_FILE } from '../system/private-files';
import { storeCheckout } from '../workspace/places';
import { idsIn } from './cut-short';
import type { Errand } from './sending';

const GROWING = /\/(terminal\.cast|stream\.jsonl)$/;
const MOST_HAD = 200;

export class RunMirror {
  state: RunState;
  /** How many events it has. */
  length: number;
  private readonly folder: string;
  /** The run as it is named there. */
  readonly there: { project: string; run: string };
  private last?: Pick<Sight, 'cursor' | 'stamp'>;
  private readonly had: Set<string>;

  constructor(
    private readonly errand: Errand,
    away: Away,
  ) {
    this.folder = errand.engine.runs(away.project).folderOf(away.run);
    const reader = new JournalReader(this.folder);
    this.state = reader.fold();
    this.length = reader.lines - 1;
    truncateSync(reader.path, reader.offset);
    this.there = { project: away.there ?? '', run: away.run };
    this.had = new Set([away.commit ?? []].flat());
  }

  /** Waits briefly for news. Files and commits come before the events that speak of them. Tells whether it is driven. */
  async advance(): Promise<boolean> {
    const [{ jobs, spentUsd }, { engine }] = [this.state, this.errand];
    const asked = {
      ...this.there,
      ...this.last,
      after: this.length,
      jobs: jobs.flatMap(({ id, status }) => (status === 'running' ? id : [])),
      laterThan: jobs.length,
      ceilingUsd: ceilingFor(engine.home, spentUsd),
    };
    const sight = sightSchema.safeParse(await this.errand.call((api) => api.remote.look(asked))).data;
    if (!sight) throw new Unbelievable('it names a file outside the run');
    let { state } = this;
    const steps = sight.events.map((given, at) => {
      const [before, admitted] = [state, admit(state, given, this.length + at + 1)];
      state = admitted.state;
      return { before, ...admitted };
    });
    for (const file of sight.files) await this.copy(file);
    await this.fetchObjects(idsIn(steps.map(({ event }) => event)));

    if (steps.length)
      appendFileSync(journalPath(this.folder), steps.map(({ event }) => `${JSON.stringify(event)}\n`).join(''));
    if (state.spentUsd > this.state.spentUsd) noteSpent(engine.home, state.spentUsd - this.state.spentUsd);
    [this.state, this.length] = [state, this.length + steps.length];
    this.last = { cursor: sight.cursor, stamp: sight.stamp };
    for (const { event, before, state: after } of steps) {
      // The halt that follows its delivery is the one to tell of.
      const isPassing = event.type === 'run-halted' && hasMark(this.folder, 'owes-adding') && canBeAddedNow(after);
      if (!isPassing) engine.announce(event, before, after);
    }
    return sight.isLive;
  }

  async fetchObjects(ids: string[]): Promise<void> {
    const fresh = ids.filter((id) => !this.had.has(id));
    if (fresh.length === 0) return;
    const { engine, call } = this.errand;
    const store = storeCheckout({ state: this.state, runFolder: this.folder, env: await engine.env });
    for (const id of await existing(store, fresh)) this.had.add(id);
    const [wanted, had] = [fresh.filter((id) => !this.had.has(id)), [...this.had].slice(-MOST_HAD)];
    const size = wanted.length && (await call((api) => api.remote.pack({ ...this.there, wanted, had })));
    if (!size) return;
    const pack = join(this.folder, 'incoming.pack');
    writeFileSync(pack, '', PRIVATE_FILE);
    await this.fill(pack, size);
    await unpackObjects(store, pack).finally(() => rmSync(pack, { force: true }));
    for (const id of await existing(store, wanted)) this.had.add(id);
  }

  private async copy({ path, size, isExecutable }: Sight['files'][number]): Promise<void> {
    const target = join(this.folder, path);
    if (existsSync(target) && sizeOf(target) === size) return;
    makePrivateFolder(dirname(target));
    if (GROWING.test(path)) return this.fill(target, size, path);
    const staged = stagingPath(target);
    writeFileSync(staged, '', PRIVATE_FILE);
    await this.fill(staged, size, path);
    if (isExecutable) chmodSync(staged, 0o700);
    renameSync(staged, target);
    if (path.endsWith('/terminal.cast.gz')) rmSync(target.slice(0, -'.gz'.length), { force: true });
  }

  private async fill(target: string, size: number, path?: string): Promise<void> {
    for (let offset = sizeOf(target); offset < size; offset = sizeOf(target)) {
      const piece = await this.errand.call((api) => api.remote.read({ ...this.there, path, offset }));
      const bytes = Buffer.from(piece, 'base64');
      if (bytes.length === 0) return;
      appendFileSync(target, bytes, PRIVATE_FILE);
    }
  }
}
