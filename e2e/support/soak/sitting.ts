// One life of the engine. The kill and the person's deeds are timed by the journal's growth, so that they meet every
// step of a run however slow the machine is.
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { JournalReader, journalPath } from '../../../src/main/engine/journal';
import { runFolders, start } from '../cli';
import type { World } from '../world';
import { requireNoSurvivor } from './checks';
import type { Dice } from './dice';
import type { Person } from './person';

const LONGEST_LIFE = { events: 32, ms: 80 };
const LONGEST_PAUSE = { events: 4, ms: 100 };
const POLL_MS = 5;

export const journalled = (world: World) => runFolders(world).filter((folder) => existsSync(journalPath(folder)));

/** The person is at work until the last of the engine's processes has gone. */
export async function sitting(world: World, person: Person, dice: Dice, args: string[], isKilled: boolean) {
  let reader: JournalReader | undefined;
  let isOver = false;
  const eventsSoFar = () => {
    reader ??= journalled(world).map((folder) => new JournalReader(folder))[0];
    reader?.next();
    return reader?.lines ?? 0;
  };
  const randomMoment = async (longest: typeof LONGEST_LIFE) => {
    const [due, ms] = [eventsSoFar() + dice.below(longest.events), dice.below(longest.ms)];
    while (!isOver && eventsSoFar() < due) await sleep(POLL_MS);
    if (!isOver) await sleep(ms);
  };

  const { child, done } = start(world, args);
  const kill = isKilled && randomMoment(LONGEST_LIFE).finally(() => child.kill('SIGKILL'));
  const reaped = done
    .then(() => requireNoSurvivor(world))
    .finally(() => {
      isOver = true;
    });
  const work = async () => {
    for (await randomMoment(LONGEST_PAUSE); !isOver; await randomMoment(LONGEST_PAUSE)) await person.act();
  };
  await Promise.all([kill, reaped, work()]).finally(() => child.kill('SIGKILL'));
  return done;
}
