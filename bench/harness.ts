import { World } from '../e2e/support/world';

export interface Figure {
  label: string;
  value: number;
  unit: string;
  /** Without either, the figure is only there for comparison. */
  atMost?: number;
  atLeast?: number;
}

/** Throws if the product did not do the work that was timed. */
export type Benchmark = () => AsyncGenerator<Figure>;

export function percentile(values: number[], share: number): number {
  const value = values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
  if (value === undefined) throw new Error('Nothing was measured');
  return value;
}

export function median(values: number[]): number {
  return percentile(values, 0.5);
}

export async function medianOf(times: number, measure: () => Promise<number>): Promise<number> {
  const values: number[] = [];
  while (values.length < times) values.push(await measure());
  return median(values);
}

export async function inWorld<T>(files: Record<string, string>, work: (world: World) => Promise<T>): Promise<T> {
  const world = new World(files);
  return work(world).finally(() => world.dispose());
}

/** Prints each figure as it arrives. False if one missed its target, or the benchmark failed. */
export async function report(name: string, benchmark: Benchmark): Promise<boolean> {
  console.log(`\n${name}`);
  let hasPassed = true;
  try {
    for await (const { label, value, unit, atMost, atLeast } of benchmark()) {
      const isMet = value <= (atMost ?? Infinity) && value >= (atLeast ?? -Infinity);
      const target = atLeast === undefined ? `at most ${atMost}` : `at least ${atLeast}`;
      const shown = value.toLocaleString('en', { maximumSignificantDigits: 3 });
      const verdict = (atMost ?? atLeast) === undefined ? '' : `${target.padEnd(14)}${isMet ? 'pass' : 'MISS'}`;
      console.log(`  ${label.padEnd(56)}${shown.padStart(7)} ${unit.padEnd(6)}${verdict}`.trimEnd());
      hasPassed &&= isMet;
    }
  } catch (error) {
    console.error(error);
    return false;
  }
  return hasPassed;
}
