// Usage: npm run bench [-- NAME...]
//        npm run bench -- proof [FOLDER_OF_CLONES] [--only PATTERN]
import { cpus } from 'node:os';
import { builder } from './builder';
import { echo } from './echo';
import { crowd, fleet } from './fleet';
import { flood } from './flood';
import { floodWindow } from './flood-window';
import { gap } from './gap';
import { type Benchmark, report } from './harness';
import { listing } from './listing';
import { pan } from './pan';
import { plan } from './plan';
import { proof } from './proof';
import { replay } from './replay';
import { sandbox } from './sandbox';
import { scale } from './scale';
import { schedule } from './schedule';
import { startUp } from './start-up';
import { tracker } from './tracker';
import { warm } from './warm';
import { watching } from './watching';
import { workerLag } from './worker-lag';

const BENCHMARKS: Record<string, Benchmark> = {
  'start-up': startUp,
  gap,
  sandbox,
  flood,
  'flood-window': floodWindow,
  watching,
  echo,
  schedule,
  plan,
  listing,
  scale,
  warm,
  fleet,
  crowd,
  'worker-lag': workerLag,
  pan,
  builder,
  tracker,
  replay,
};

const args = process.argv.slice(2);
// It is slow and needs toolchains, so it runs only by name. What follows that name is its own.
const proofAt = args.indexOf('proof');
if (proofAt >= 0) BENCHMARKS.proof = () => proof(args.slice(proofAt + 1));
const chosen = proofAt < 0 ? args : args.slice(0, proofAt + 1);
const unknown = chosen.find((name) => !Object.hasOwn(BENCHMARKS, name));
if (unknown !== undefined) {
  console.error(
    `There is no benchmark "${unknown}". Choose from: ${[...new Set([...Object.keys(BENCHMARKS), 'proof'])].join(', ')}.`,
  );
  process.exit(2);
}

console.log(`${cpus().length} cores of ${cpus()[0]?.model}, ${process.platform}, Node ${process.version}`);
for (const [name, benchmark] of Object.entries(BENCHMARKS)) {
  if (chosen.length && !chosen.includes(name)) continue;
  if (!(await report(name, benchmark))) process.exitCode = 1;
}
