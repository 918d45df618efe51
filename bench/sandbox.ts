// What the sandbox adds to each process, and to a run's start.
import { costOf } from './engine';
import { type Figure, inWorld, median } from './harness';
import { REPORT_DONE } from './tasks';

const [FEW, MANY] = [1, 21];
const RUNS = 3;

/** Each try is two processes: an agent, and its check. */
function timeOf(tries: number, flags: string[]): Promise<number> {
  const agent = `echo "$RALPH_VISIT" > made; ${REPORT_DONE}`;
  const own = ['--max-iterations', String(tries), '--agent-command', agent];
  const check = ['--verify-command', `[ "$(cat made)" = ${tries} ]`];
  return inWorld({}, async (world) => {
    delete world.env.RALPH_STUDIO_SANDBOX;
    return (await costOf(world, ['loop', 'Try again', ...own, ...check, ...flags])).wallMs;
  });
}

export async function* sandbox(): AsyncGenerator<Figure> {
  const runs: Record<'few' | 'each', number>[][] = [[], []];
  for (let run = 0; run < RUNS; run += 1) {
    for (const [at, flags] of [['--no-sandbox'], []].entries()) {
      const [few, many] = [await timeOf(FEW, flags), await timeOf(MANY, flags)];
      runs[at]?.push({ few, each: (many - few) / (2 * (MANY - FEW)) });
    }
  }
  const added = (figure: 'few' | 'each'): [number, number] => {
    const [outside = 0, inside = 0] = runs.map((times) => median(times.map((each) => each[figure])));
    return [outside, inside - outside];
  };
  const [[each, eachAdded], [few, fewAdded]] = [added('each'), added('few')];
  yield { label: 'A process with --no-sandbox, with all that follows it', value: each, unit: 'ms' };
  yield { label: 'Added by the sandbox', value: eachAdded, unit: 'ms', atMost: 60 };
  yield { label: 'A run of one try with --no-sandbox', value: few, unit: 'ms' };
  yield { label: 'Added by the sandbox', value: fewAdded, unit: 'ms' };
}
