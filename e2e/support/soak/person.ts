// Someone who goes on with their own work, in the project's folder, whatever the run is doing.
import assert from 'node:assert/strict';
import type { World } from '../world';
import type { Dice } from './dice';
import { Hands } from './hands';
import { Ledger, MARK } from './ledger';
import { BLANKS, FILES, IGNORED, OWN, SHARED, TASK_FILE } from './project';

const REFUSED = /would be overwritten|not uptodate/;
/** The engine put its marks back between git's deleting the task file and writing it. Git has done all the rest. */
const CROSSED = new RegExp(`unable to create file ${TASK_FILE}`);
const CONFLICT = /^<{7}.*\n([\s\S]*?)^={7}\n([\s\S]*?)^>{7}.*\n/gm;

const DEEDS = [
  ...(['editShared', 'editShared', 'editShared', 'editShared', 'editOwn', 'editIgnored', 'addFile'] as const),
  ...(['stage', 'stage', 'stage', 'commit', 'commitAll', 'amend', 'stash', 'pop', 'pop', 'switchBranch'] as const),
];

export class Person {
  readonly ledger = new Ledger();
  /** What they did, in order. */
  readonly deeds: string[] = [];
  /** Until the run has begun they stay on `main`, which is to get the work. */
  mayLeave = false;
  private readonly world: World;
  private readonly dice: Dice;
  private readonly hands: Hands;

  constructor(world: World, dice: Dice) {
    this.world = world;
    this.dice = dice;
    this.hands = new Hands(world);
  }

  async act(deed = this.dice.pick(DEEDS)): Promise<void> {
    if (this.deeds.length === BLANKS) return;
    await this[deed]();
    this.deeds.push(deed);
  }

  private async editShared() {
    await this.hands.undisturbed(() => this.fillBlank(SHARED));
  }

  private editOwn() {
    this.fillBlank(OWN);
  }

  private editIgnored() {
    this.fillBlank(IGNORED);
  }

  private addFile() {
    const file = `new-${this.deeds.length}.txt`;
    this.world.write({ [file]: `${this.write(file, 1)}\n` });
  }

  private fillBlank(file: keyof typeof FILES) {
    const blank = `blank ${this.deeds.length}`;
    const text = this.write(file, FILES[file].split('\n').indexOf(blank) + 1);
    this.hands.edit(file, (old) => old.replace(`${blank}\n`, `${text}\n`));
  }

  private write(file: string, number: number): string {
    const text = `${MARK}${this.deeds.length}\tnaïve ✓ `;
    this.ledger.loose.push({ file, number, text });
    return text;
  }

  private async stage() {
    const file = this.dice.pick([SHARED, ...this.ledger.unstagedFiles()]);
    await this.hands.git('add', file);
    this.ledger.stage((line) => line.file === file);
  }

  private async commit(how = ['-m', 'My own work']) {
    await this.hands.commitStaged(['--allow-empty', ...how], this.dice.below(30));
    this.ledger.commit();
  }

  /** Whoever made the last commit. */
  private amend() {
    return this.commit(['--amend', '--date', `@${1e9 + this.deeds.length} +0000`]);
  }

  private async commitAll() {
    await this.hands.undisturbed(() => this.hands.git('commit', '--allow-empty', '-am', 'My own work'));
    this.ledger.stageTracked();
    this.ledger.commit();
  }

  private async stash() {
    const top = () => this.world.git('for-each-ref', '--format=%(objectname)', 'refs/stash');
    await this.hands.undisturbed(async () => {
      const complaint = await this.hands.attempt('stash', '-m', `Deed ${this.deeds.length}`);
      if (!complaint) return;
      assert.match(complaint, CROSSED);
      await this.hands.git('reset', '--hard');
    });
    const id = top();
    if (id && id !== this.ledger.stashes[0]?.id) this.ledger.stash(id);
  }

  /** Git applies a stash only over changes that are staged. Afterwards they sort out anew what to stage. */
  private async pop() {
    const { hands, ledger } = this;
    if (ledger.stashes.length === 0) return;
    await hands.undisturbed(async () => {
      await hands.git('add', '-u');
      const complaint = await hands.attempt('stash', 'pop');
      const isApplied = !REFUSED.test(complaint ?? '');
      if (complaint && isApplied) {
        if (!CROSSED.test(complaint)) assert.match(complaint, new RegExp(`Merge conflict in ${TASK_FILE}`));
        hands.edit(TASK_FILE, (text) => text.replace(CONFLICT, (_, one, other) => (/done/.test(one) ? one : other)));
        await hands.git('add', TASK_FILE);
        await hands.git('stash', 'drop');
      }
      await hands.git('restore', '--staged', '.');
      ledger.loose.push(...ledger.staged.splice(0), ...(isApplied ? ledger.stashes.shift().lines : []));
    });
  }

  /** To a new branch, an old one or back. If their changes are in the way, they stash them. */
  private async switchBranch() {
    const { hands, ledger } = this;
    if (!this.mayLeave) return;
    const others = [...ledger.committed.keys(), `side-${this.deeds.length}`].slice(1);
    const branch = ledger.branch === 'main' ? this.dice.pick(others) : 'main';
    const go = async () => {
      const how = ledger.committed.has(branch) ? [] : ['-c'];
      const complaint = await hands.undisturbed(() => hands.attempt('switch', ...how, branch));
      if (REFUSED.test(complaint ?? '')) return false;
      if (complaint) assert.match(complaint, CROSSED);
      ledger.switchTo(branch);
      return true;
    };
    if (await go()) return;
    await this.stash();
    await go();
  }
}
