import { Problem } from '../problem';
import type { Flow, Loop } from './flow';

/** By its key, its key without `-loop`, or its name. */
export function findLoop(flow: Flow, name: string): Loop {
  const wanted = name.toLowerCase();
  const loop =
    flow.loops.find((each) => each.key === name) ??
    flow.loops.find((each) =>
      [each.key, each.key.replace(/-loop$/, ''), each.name].some((known) => known.toLowerCase() === wanted),
    );
  if (loop) return loop;
  throw new Problem(
    `"${flow.name}" has no loop "${name}". It has ${flow.loops.map((each) => each.key).join(', ')}.`,
    'not-found',
  );
}
