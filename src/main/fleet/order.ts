// What a worker is given for one step.
import { basename, join, posix } from 'node:path';
import * as z from 'zod';
import { commitId, innerPath } from '../../core/fleet/outcomes';
import { type SentStep, type SlimState, slimState } from '../../core/fleet/slim-state';
import { type CarriedFile, parcelSchema } from '../../core/fleet/tape';
import { wordsOf } from '../../core/proof/commands';
import { commandLineOf, hasCommandLine, parseAgent } from '../../core/run/agents';
import { baselineChecks } from '../../core/run/baseline';
import type { LeftOut } from '../../core/run/events';
import { checksFor } from '../../core/run/routes';
import { screenshotsOf } from '../../core/run/screenshots';
import { checksToCome } from '../../core/run/stack/line';
import { resolvedAs } from '../../core/run/work';
import type { StepContext } from '../engine/context';
import { failureOutput } from '../engine/failure-log';
import { withEditedPrompts } from '../engine/prompts/edited';
import { screenshotsFolder } from '../engine/prompts/screenshots';
import { readWritten } from '../engine/prompts/written';
import { covers } from '../system/git/status';
import { enginePaths, leftOutFolder, repositoryOf, workOf } from '../workspace/places';
import { carried, carriedLeftOut } from './carried-files';
import type { Depot } from './depot';
import type { Passed } from './passed-checks';

/** Temporal warns of a payload from 512 KB on, and refuses one of 2 MB. */
const INLINE_BYTES = 256 * 1024;
const LOG_LENGTH = 8 * 2 ** 20;

export interface Order {
  key: string;
  step: SentStep;
  state: SlimState;
  /** Those of the task's work. */
  commits: string[];
  brief?: StepContext['brief'];
  screenshots: CarriedFile[];
  leftOut: { leftOut: LeftOut[]; files: CarriedFile[] };
  /** The scripts of the flow's own checks, which no commit may hold. */
  scripts: CarriedFile[];
  passed: Passed[];
  /** The checks that are still running on what it builds on, by command. */
  coming: string[];
}

/** The activity's input: what a worker needs to accept a step and find its order. */
export const envelopeSchema = z.object({
  run: z.string().regex(/^[\w-]+$/),
  /** Differs each time that the run starts or resumes. */
  sitting: z.string(),
  remote: z.string().min(1),
  /** Of the repository's folder. */
  name: innerPath.refine((name) => !/[/\\]|^\.$/.test(name)),
  base: commitId,
  /** With which the agent's command line begins. */
  program: z.string().optional(),
  order: z.union([z.string(), parcelSchema]),
});

export type Envelope = z.infer<typeof envelopeSchema>;

/** All that a worker fetches for a step of this task. */
export function commitsFor(context: StepContext): string[] {
  const { task } = context;
  const { base, commits, start, files, unmerged } = workOf(context);
  const snapshots = [base, ...commits.map(({ id }) => id), start, files, unmerged?.marked];
  const ids = [...snapshots, task.opinion?.before, task.opinion?.after].filter((id) => id !== undefined);
  return [...new Set(ids)];
}

export async function orderFor(context: StepContext, step: SentStep, passed: Passed[]): Promise<Order> {
  const { task, runFolder } = context;
  const isTry = step.kind === 'turn';
  const state = isTry ? withEditedPrompts(context.state, task) : context.state;
  const admitted = resolvedAs(task, 'commit');
  const shots = screenshotsFolder(join(runFolder, '..', '..'));
  return {
    key: task.key,
    step,
    state: slimState(state, task, step),
    commits: commitsFor(context),
    brief: isTry ? { written: readWritten(state, task), log: await logOf(context) } : undefined,
    screenshots: isTry ? screenshotsOf(state, task).flatMap((name) => carried(shots, name) ?? []) : [],
    leftOut: carriedLeftOut(
      leftOutFolder(context),
      task.leftOut.filter(({ path }) => isTry || admitted.includes(path)),
    ),
    scripts: isTry ? [] : scriptsOf(context, step.isBaseline),
    passed,
    coming: checksToCome(state, task.key),
  };
}

export async function envelopeFor(
  context: StepContext,
  order: Order,
  { depot, remote, sitting }: { depot: Depot; remote: string; sitting: string },
): Promise<Envelope> {
  const { state } = context;
  const text = JSON.stringify(order);
  const name = order.step.kind === 'turn' ? parseAgent(order.step.agent) : {};
  const line = hasCommandLine(name) ? commandLineOf(state.settings, name).trim() : '';
  return {
    run: state.spec.id,
    sitting,
    remote,
    name: basename(repositoryOf(state).root) || 'project',
    base: workOf(context).base,
    // A relative path may name a file of the project, which no worker has yet.
    program: /^(\/[\w/.+@-]+|\w[\w.+-]*)(?=\s|$)/.exec(line)?.[0],
    order: Buffer.byteLength(text) > INLINE_BYTES ? await depot.pack(text) : text,
  };
}

async function logOf(context: StepContext): Promise<string | undefined> {
  let log = '';
  let omitted = 0;
  for await (const text of failureOutput(context) ?? []) {
    log += text;
    if (log.length < 2 * LOG_LENGTH) continue;
    omitted += log.length - LOG_LENGTH;
    log = log.slice(-LOG_LENGTH);
  }
  return omitted ? `[… ${omitted} characters left out …]\n${log}` : log || undefined;
}

function scriptsOf({ state, task }: StepContext, isBaseline = false): CarriedFile[] {
  const { root, prefix } = repositoryOf(state);
  return (isBaseline ? baselineChecks(state, task) : checksFor(state, task))
    .flatMap(({ command }) => wordsOf(command).map((word) => posix.join(prefix, word)))
    .filter(covers(enginePaths(state)))
    .flatMap((path) => carried(root, path) ?? []);
}
