// The engine's memory while an agent prints 200 MB.
import { join } from 'node:path';
import { firstTurn, runFolders } from '../e2e/support/cli';
import type { World } from '../e2e/support/world';
import { outputOf } from '../src/main/engine/playback';
import { costOf } from './engine';
import { type Figure, inWorld } from './harness';
import { layered, projectOf, runArguments } from './tasks';

const LINES = 2_000_000;
/** With its line end, 100 bytes. */
const LINE = 'All work and no play. '.repeat(5).slice(0, 99);

export const FLOOD = `yes '${LINE}' | head -n ${LINES}`;

/** How far the first turn's recording is from the flood, in which the terminal turns each LF into CRLF. */
export async function bytesLost(world: World): Promise<number> {
  let recorded = 0;
  for await (const text of outputOf(join(String(runFolders(world)[0]), 'sessions', String(firstTurn(world)))))
    recorded += text.length;
  return Math.abs(LINES * (LINE.length + 2) - recorded);
}

export async function* flood(): AsyncGenerator<Figure> {
  // A task graph also copies the output into its `sessions` view.
  yield* await inWorld(projectOf(layered(1, 1)), async (world) => {
    const { peakMiB, wallMs } = await costOf(world, runArguments(world.agent(`${FLOOD}; touch made; finish`)));
    return [
      { label: "The engine's peak memory", value: peakMiB, unit: 'MiB', atMost: 200 },
      { label: 'Missing from the recording', value: await bytesLost(world), unit: 'bytes', atMost: 0 },
      { label: 'The whole run', value: wallMs / 1000, unit: 's' },
    ];
  });
}
