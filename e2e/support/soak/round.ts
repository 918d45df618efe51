// One run of a task graph from start to finish, killed again and again, beside a person who uses the same folder.
import assert from 'node:assert/strict';
import type { RunState } from '../../../src/core/run/state';
import { summarise } from '../../../src/core/run/summary';
import { JournalReader } from '../../../src/main/engine/journal';
import { World } from '../world';
import { CHECK, soakAgent } from './agent';
import { requireDeliveredOnce, requireNothingLeft, requireWholeFolder } from './checks';
import { Dice } from './dice';
import { Person } from './person';
import { FILES, TASK_FILE } from './project';
import { journalled, sitting } from './sitting';

/** Beyond this many halts, the run is getting nowhere. */
const MOST_HALTS = 20;
const NEEDS_PERSON = 3;

export interface Tally {
  kills: number;
  rounds: number;
  deeds: number;
  /** The kind of each question that a run halted on. */
  questions: string[];
}

/** Plays rounds until there have been this many kills. Throws at the first thing that is amiss, and keeps that world. */
export async function soak(kills: number, seed: number): Promise<Tally> {
  const tally: Tally = { kills: 0, rounds: 0, deeds: 0, questions: [] };
  for (const dice = new Dice(seed); tally.kills < kills; tally.rounds += 1) {
    const world = new World(FILES);
    const person = new Person(world, dice.split());
    await round(world, person, dice.split(), tally, kills).catch((cause: unknown) => {
      const where = `Round ${tally.rounds + 1} of seed ${seed} failed after ${tally.kills} kills, and is kept in ${world.dir}`;
      throw new Error(`${where}. The person's last deeds: ${person.deeds.slice(-12).join(', ')}.`, { cause });
    });
    tally.deeds += person.deeds.length;
    world.dispose();
  }
  return tally;
}

async function round(world: World, person: Person, dice: Dice, tally: Tally, mostKills: number): Promise<void> {
  const { ledger } = person;
  const flags = ['--independent', '--agent-command', soakAgent(world, dice), '--verify-command', CHECK];
  for (const deed of ['editShared', 'stage', 'editShared', 'editOwn', 'editIgnored', 'addFile'] as const)
    await person.act(deed);

  let halts = 0;
  for (let state: RunState | undefined; state?.status !== 'done' || summarise(state).awaitsAdding; ) {
    const args = state ? nextCommand(state, dice) : ['tasks', 'run', TASK_FILE, ...flags];
    const { code, output } = await sitting(world, person, dice.split(), args, tally.kills < mostKills);
    ledger.verify(world);
    requireWholeFolder(world);

    state = stateOf(world);
    person.mayLeave = state !== undefined;
    if (code === null) tally.kills += 1;
    else {
      // The command line refuses a task file that the person's git is just replacing, or has left a conflict in.
      assert(code === 0 || code === NEEDS_PERSON || (code === 2 && output.includes(TASK_FILE)), output);
      assert(++halts <= MOST_HALTS, output);
      if (code === NEEDS_PERSON) tally.questions.push(questionOf(state).kind);
    }
    for (let deeds = dice.below(3); deeds > 0; deeds -= 1) await person.act();
  }

  ledger.verify(world);
  ledger.verifyShelved(world);
  requireDeliveredOnce(world);
  requireNothingLeft(world, [...ledger.committed.keys(), ...ledger.unstagedFiles()]);
}

function stateOf(world: World): RunState | undefined {
  const [folder, ...others] = journalled(world);
  assert.deepEqual(others, [], 'a second run was started');
  return folder ? new JournalReader(folder).fold() : undefined;
}

function questionOf({ tasks }: RunState) {
  const questions = tasks.flatMap(({ question }) => question ?? []);
  return questions.find(({ kind }) => kind !== 'blocked') ?? questions[0];
}

function nextCommand(state: RunState, dice: Dice): string[] {
  if (state.status === 'done') return ['resume', '--deliver', 'merge'];
  const question = questionOf(state);
  if (question?.kind === 'agent') return ['resume', '--answer', 'Look again'];
  if (question?.kind === 'destination') {
    const title = dice.pick(['Add it to main', 'Add it to main', 'Keep it apart']);
    return ['resume', '--choose', String(1 + question.options.findIndex((each) => each.title === title))];
  }
  // The person never changes a task's lines, so whatever else was in the way has passed.
  return dice.pick([['resume'], ['tasks', 'resume']]);
}
