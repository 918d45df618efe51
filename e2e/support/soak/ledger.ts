// Where each line that the person wrote has to be. It follows from what they did, and is never read from the folder.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import type { World } from '../world';
import { IGNORED, OWN, SHARED } from './project';

export const MARK = 'mine-';

export interface Line {
  file: string;
  number: number;
  text: string;
}

export class Ledger {
  branch = 'main';
  readonly committed = new Map<string, Line[]>([['main', []]]);
  staged: Line[] = [];
  /** In a working file only. */
  loose: Line[] = [];
  /** Newest first. */
  readonly stashes: { id: string; lines: Line[] }[] = [];

  stage(isTaken: (line: Line) => boolean): void {
    this.staged.push(...this.loose.filter(isTaken));
    this.loose = this.loose.filter((line) => !isTaken(line));
  }

  stageTracked(): void {
    this.stage(({ file }) => file === SHARED || file === OWN);
  }

  commit(): void {
    this.committed.get(this.branch).push(...this.staged.splice(0));
  }

  stash(id: string): void {
    this.stageTracked();
    this.stashes.unshift({ id, lines: this.staged.splice(0) });
  }

  switchTo(branch: string): void {
    if (!this.committed.has(branch)) this.committed.set(branch, [...this.committed.get(this.branch)]);
    this.branch = branch;
  }

  /** The files in which something could be staged. */
  unstagedFiles(): string[] {
    return this.loose.map(({ file }) => file).filter((file) => file !== IGNORED);
  }

  /** Only while nothing else is at work in the folder. */
  verify(world: World): void {
    const expect = (place: string[], lines: Line[]) =>
      assert.deepEqual(
        linesIn(world, MARK, ...place),
        lines.map(({ file, number, text }) => `${file}:${number}:${text}`).sort(),
      );
    const inIndex = [...this.committed.get(this.branch), ...this.staged];
    assert.equal(world.read('.git/HEAD'), `ref: refs/heads/${this.branch}\n`);
    expect([this.branch], this.committed.get(this.branch));
    expect(['--cached'], inIndex);
    expect(['--untracked', '--no-exclude-standard'], [...inIndex, ...this.loose]);
  }

  /** The same for what is not checked out. */
  verifyShelved(world: World): void {
    const texts = (place: string) => linesIn(world, MARK, place).map((line) => line.replace(/^.*?:\d+:/, ''));
    const expected = (lines: Line[]) => lines.map(({ text }) => text).sort();
    for (const [branch, lines] of this.committed) assert.deepEqual(texts(branch).sort(), expected(lines));
    assert.equal(world.git('stash', 'list', '--format=%H'), this.stashes.map(({ id }) => id).join('\n'));
    for (const { id, lines } of this.stashes)
      assert.deepEqual(texts(id).sort(), [...texts(`${id}^`), ...expected(lines)].sort());
  }
}

/** `FILE:NUMBER:TEXT` for each line with these words in a commit, the index or the folder, as `git grep` names those. */
export function linesIn({ project, env }: World, words: string, ...place: string[]): string[] {
  const args = ['grep', '-n', '-e', words, ...place, '--', ':!.ralph'];
  const { status, stdout, stderr } = spawnSync('git', args, { cwd: project, env, encoding: 'utf8' });
  assert(status <= 1, stderr);
  const lines = stdout.split('\n').filter(Boolean);
  return lines.map((line) => line.replace(`${place[0]}:`, '')).sort();
}
