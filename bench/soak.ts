// Usage: npm run soak [-- KILLS SEED]
// Kills parallel runs at random moments while a person works in their folder, then holds a loop for a thousand iterations.
import assert from 'node:assert/strict';
import { start } from '../e2e/support/cli';
import { soak } from '../e2e/support/soak/round';
import { type Figure, inWorld, median, report } from './harness';
import { REPORT_DONE } from './tasks';

const [KILLS = 1000, SEED = 1] = process.argv.slice(2).map(Number);
const ITERATIONS = 1000;

async function* kills(): AsyncGenerator<Figure> {
  const tally = await soak(KILLS, SEED);
  yield { label: `Kills, with seed ${SEED}, that lost and left nothing`, value: tally.kills, unit: '' };
  yield { label: 'Graphs of 12 tasks that they were spread over', value: tally.rounds, unit: '' };
  yield { label: 'Things that the person did meanwhile', value: tally.deeds, unit: '' };
  for (const kind of new Set(tally.questions)) {
    const value = tally.questions.filter((each) => each === kind).length;
    yield { label: `Questions of the kind "${kind}" that they answered`, value, unit: '' };
  }
}

async function* iterations(): AsyncGenerator<Figure> {
  const agent = `printf '%60000s' .; echo $RALPH_VISIT > visit
set -- $(cat "$NOTES/engine"); echo $(ls /proc/$1/fd | wc -l) $(grep VmRSS /proc/$1/status) >> "$NOTES/held"; ${REPORT_DONE}`;
  const samples = await inWorld({}, async (world) => {
    const flags = [
      '--max-iterations',
      String(ITERATIONS),
      '--agent-command',
      agent,
      '--verify-command',
      `grep -qx ${ITERATIONS} visit`,
    ];
    const { child, done } = start(world, ['loop', 'Go on', ...flags]);
    world.write({ engine: String(child.pid) }, world.notes);
    assert.equal((await done).code, 0);
    return world
      .note('held')
      .trim()
      .split('\n')
      .map((line) => line.match(/\d+/g)?.map(Number) ?? []);
  });
  const growth = (column: number): number => {
    const around = (start: number): number =>
      median(samples.slice(start, start + 100).map((sample) => Number(sample[column])));
    return around(ITERATIONS - 100) / around(200);
  };
  yield {
    label: 'Open files, last hundred iterations against the third',
    value: growth(0),
    unit: 'times',
    atMost: 1.05,
  };
  yield { label: 'Memory, the same', value: growth(1), unit: 'times', atMost: 1.25 };
}

for (const [name, run] of Object.entries({ kills, iterations })) if (!(await report(name, run))) process.exitCode = 1;
