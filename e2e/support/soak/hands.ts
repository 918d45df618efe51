// How the person reaches their folder, and the only moments at which they keep out of the engine's way.
//
// Git is not safe against a second git in the same folder. `commit`, `stash` and `switch` read the head or the index
// before they lock it, and the last two let go before they have finished. Nor can a checkout see a save that falls between
// its look at a file and its write. No program can close these windows, so here the person holds the index's lock
// across them. All else that the engine does, including working out a delivery, goes on meanwhile.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { linkSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { World } from '../world';

export const PERSON = 'The person';
const PATIENCE_MS = 30_000;
/** Git met a lock, or a file that was replaced just as it read it. */
const PASSING = /\.lock': File exists|cannot lock ref|short read/;

export class Hands {
  private readonly world: World;
  private readonly index: string;
  private env: Record<string, string> = {};

  constructor(world: World) {
    this.world = world;
    this.index = join(world.project, '.git', 'index');
  }

  /** Gives git's complaint, if it has one. */
  attempt(...args: string[]): Promise<string | undefined> {
    return this.patiently(() => this.once(args));
  }

  async git(...args: string[]): Promise<void> {
    assert.equal(await this.attempt(...args), undefined);
  }

  /** As an editor saves: whole. */
  edit(file: string, change: (text: string) => string): void {
    const draft = join(this.world.dir, 'draft');
    writeFileSync(draft, change(this.world.read(file)));
    renameSync(draft, join(this.world.project, file));
  }

  /** No delivery is written while `work` goes on. */
  async undisturbed<T>(work: () => T | Promise<T>): Promise<T> {
    await this.lock();
    const result = await work();
    renameSync(this.env.GIT_INDEX_FILE, this.index);
    this.putAway();
    rmSync(`${this.index}.lock`);
    return result;
  }

  /** Commits what is staged. The lock is let go once git has read it, so a delivery can overtake the commit, or lose to it. */
  async commitStaged(args: string[], writingMs: number): Promise<void> {
    const complaint = await this.patiently(async () => {
      await this.lock();
      this.env.GIT_EDITOR = `rm .git/index.lock; sleep ${writingMs / 1000}; :`;
      return this.once(['commit', '--edit', ...args]).finally(() => this.putAway());
    });
    assert.equal(complaint, undefined);
  }

  /** Their own git cannot take the lock a second time, so it gets the index under another name. */
  private async lock(): Promise<void> {
    const complaint = await this.patiently(async () => {
      try {
        writeFileSync(`${this.index}.lock`, '', { flag: 'wx' });
      } catch (error) {
        if (error.code !== 'EEXIST') throw error;
        return "index.lock': File exists";
      }
    });
    assert.equal(complaint, undefined);
    this.env = { GIT_INDEX_FILE: `${this.index}.held` };
    linkSync(this.index, this.env.GIT_INDEX_FILE);
  }

  private putAway(): void {
    rmSync(this.env.GIT_INDEX_FILE, { force: true });
    this.env = {};
  }

  private async patiently(action: () => Promise<string | undefined>): Promise<string | undefined> {
    for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(2)) {
      const complaint = await action();
      if (!PASSING.test(complaint ?? '') || Date.now() > deadline) return complaint;
    }
  }

  private once(args: string[]): Promise<string | undefined> {
    // Another home, by which their processes are told from those that a run has left.
    const env = { ...this.world.env, HOME: this.world.notes, GIT_COMMITTER_NAME: PERSON, ...this.env };
    return new Promise((resolve) =>
      execFile('git', ['-c', 'maintenance.auto=false', ...args], { cwd: this.world.project, env }, (error, stdout) =>
        resolve(error ? `${error.message}${stdout}` : undefined),
      ),
    );
  }
}
