// What a worker keeps of a project: a clone, warm worktrees and cached results. And of each run that it serves.
import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, rmdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { OverridingKey } from '../../../core/run/billing';
import { runMark } from '../../engine/driver';
import { attempt } from '../../system/attempt';
import type { Environment } from '../../system/environment';
import { publish } from '../../system/git/commits';
import { readConfig } from '../../system/git/config';
import type { Checkout } from '../../system/git/git';
import { initFor } from '../../system/git/init';
import { updateRefs } from '../../system/git/refs';
import { tokenOf } from '../../system/lock';
import { makePrivateFolder } from '../../system/private-files';
import { startReaper } from '../../system/reaper';
import { Sandbox } from '../../system/sandbox/sandbox';
import { endTree, treeVariable } from '../../system/tree';
import { makeStore, poolFolder } from '../../workspace/places';
import type { Survey } from '../../workspace/survey';
import { Depot } from '../depot';
import type { Envelope } from '../order';

/** After so long without a step, a run is taken to be over. If it is not, it is opened again. */
const IDLE_MS = 5 * 60_000;
const KEPT_CONVERSATIONS = 1000;

/** What is the worker's own to decide. */
export interface Premises {
  name: string;
  home: string;
  /** Tells the workers of one data folder apart. */
  number: number;
  env: Environment;
  isSandboxed: boolean;
  sandboxWrite: string[];
  overridingKeys: OverridingKey[];
}

/** One sitting of a run, as far as this worker has a part in it. */
export interface Visit {
  site: Site;
  /** Not the run's own, which marks the processes of its engine and of other workers on this computer too. */
  id: string;
  runFolder: string;
  depot: Depot;
  survey: Survey;
  sandbox?: Sandbox;
  /** The newest commit that is known to be here. */
  newest: string;
  /** Puts a snapshot where it outlasts the visit, and says where that is. */
  keep(commit: string): Promise<string>;
  close(): Promise<void>;
}

export class Site {
  readonly clone: Checkout;
  private readonly taken = new Set<number>();
  /** The worktree in which each was held. Agents file their conversations by folder. */
  private readonly conversations = new Map<string, number>();
  private opening: Promise<unknown>;

  constructor(
    readonly home: string,
    name: string,
    private readonly premises: Premises,
  ) {
    this.clone = { cwd: join(home, 'clone', name), env: premises.env };
    const runs = join(home, 'runs');
    this.opening = Promise.allSettled((existsSync(runs) ? readdirSync(runs) : []).map((id) => tidy(join(runs, id))));
  }

  /** The conversation's worktree if that is free, or else the lowest. */
  takeSeat(conversation = ''): { slot: number; hasConversation: boolean; leave(conversation?: string): void } {
    const held = this.conversations.get(conversation);
    let slot = held && !this.taken.has(held) ? held : 1;
    while (this.taken.has(slot)) slot += 1;
    this.taken.add(slot);
    const leave = (last?: string): void => {
      this.taken.delete(slot);
      if (last) this.conversations.set(last, slot);
      for (const old of [...this.conversations.keys()].slice(0, -KEPT_CONVERSATIONS)) this.conversations.delete(old);
    };
    return { slot, hasConversation: slot === held, leave };
  }

  /** One at a time, since each brings the clone up to date. */
  open(envelope: Envelope): Promise<Visit> {
    const visit = this.opening.then(() => this.begin(envelope));
    this.opening = visit.catch(() => undefined);
    return visit;
  }

  private async begin({ run, remote, base }: Envelope): Promise<Visit> {
    const { clone, premises } = this;
    makePrivateFolder(clone.cwd);
    await initFor(clone, base);
    // The history goes to the clone, and stays for the next run. All else goes with this one.
    await (await Depot.open(clone, remote, run)).bring([base]);
    await updateRefs(clone, [['refs/ralph-studio/base', base]]);
    const id = `${run}-${randomBytes(3).toString('hex')}`;
    const runFolder = join(this.home, 'runs', id);
    const store = makeStore(runFolder, clone);
    const [depot, config] = await Promise.all([Depot.open(store, remote, run), readConfig(clone)]);
    const keep = async (commit: string): Promise<string> => {
      const branch = `unsent/${run}-${commit.slice(0, 7)}`;
      await publish(store, [commit], `refs/heads/${branch}`);
      return `on the branch ${branch} of ${clone.cwd}`;
    };
    const dismissReaper = startReaper(runMark(id));
    const sandbox = premises.isSandboxed
      ? new Sandbox({ ...premises.env, [treeVariable(id)]: 'sandbox' }, [poolFolder(this.home)])
      : undefined;
    const close = async (): Promise<void> => {
      await sandbox?.close();
      await endTree(runMark(id)).finally(dismissReaper);
      await tidy(runFolder);
    };
    const survey = { copies: [], refs: new Map(), config: { ...config, signsCommits: false } };
    return { site: this, id, runFolder, depot, survey, sandbox, newest: base, keep, close };
  }
}

/** Left-out files that could not be sent stay. */
async function tidy(runFolder: string): Promise<void> {
  for (const name of readdirSync(runFolder).filter((each) => each !== 'left-out'))
    await rm(join(runFolder, name), { recursive: true, force: true });
  attempt(() => rmdirSync(runFolder));
}

interface Open {
  visit: Promise<Visit>;
  steps: number;
  idle?: NodeJS.Timeout;
}

export class Sites {
  private readonly sites = new Map<string, Site>();
  private readonly visits = new Map<string, Open>();

  constructor(private readonly premises: Premises) {}

  async during<T>(envelope: Envelope, work: (visit: Visit) => Promise<T>): Promise<T> {
    const { remote, name, run, sitting } = envelope;
    const home = join(this.premises.home, 'workers', `${this.premises.number}-${tokenOf(`${remote}\n${name}`)}`);
    const site = this.sites.get(home) ?? new Site(home, name, this.premises);
    this.sites.set(home, site);
    const key = [home, run, sitting].join('\n');
    const open = this.visits.get(key) ?? { visit: site.open(envelope), steps: 0 };
    this.visits.set(key, open);
    clearTimeout(open.idle);
    open.steps += 1;
    try {
      open.visit.catch(() => this.visits.get(key) === open && this.visits.delete(key));
      return await work(await open.visit);
    } finally {
      open.steps -= 1;
      if (open.steps === 0 && this.visits.get(key) === open)
        open.idle = setTimeout(() => void this.end(key), IDLE_MS).unref();
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.visits.keys()].map((key) => this.end(key)));
  }

  private async end(key: string): Promise<void> {
    const open = this.visits.get(key);
    this.visits.delete(key);
    // What is left is tidied when the worker next starts.
    await open?.visit.then((visit) => visit.close()).catch(() => undefined);
  }
}
