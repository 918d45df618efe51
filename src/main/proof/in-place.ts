// Work in the person's folder has no commit, and the earlier tests cannot be laid over it. They are compared instead.
import { join } from 'node:path';
import { loopOf } from '../../core/flow/flow';
import { safeName } from '../../core/flow/names';
import { proofOf } from '../../core/proof/conclusion';
import { doubtsOf, rewrittenTests } from '../../core/proof/doubts';
import type { CheckRun, Doubt } from '../../core/proof/proof';
import { isManifest } from '../../core/proof/roles';
import { testsOf } from '../../core/proof/runs';
import { isJudging } from '../../core/run/baseline';
import type { Outcome } from '../../core/run/events';
import { checkingStage } from '../../core/run/routes';
import { covers, status } from '../system/git/status';
import { entriesOnDisk, snapshot } from '../system/git/trees';
import { sortNewFiles } from '../workspace/file-kinds';
import { enginePaths, projectCheckout, storeCheckout } from '../workspace/places';
import { readRecord, writeRecord } from '../workspace/records';
import { baselineOf, wantedAtBaseline } from './baseline';
import { type Changes, changesBetween, commandsOf } from './changes';
import type { ProofContext } from './context';
import { failureOf, withHistory } from './failures';
import { missingProgramHold, unstartable } from './obstacles';
import { wantedChecks } from './prove';
import { sandboxHold } from './sandbox-hold';
import { doubtsAbout, seenIn } from './scrutiny';
import { Trials } from './trials';

interface Beginning {
  /** Absent without a repository. */
  files?: string;
  runs: CheckRun[];
}

const pathOf = ({ runFolder, task }: ProofContext): string =>
  join(runFolder, 'baselines', `${safeName(task.key)}.json`);

async function folderAsItIs(context: ProofContext): Promise<string | undefined> {
  if (!context.state.spec.repository) return undefined;
  const [store, isEngines] = [storeCheckout(context), covers(enginePaths(context.state))];
  const { head, dirty } = await status(projectCheckout(context));
  const own = dirty.filter(({ path }) => !isEngines(path));
  const { committable } = await sortNewFiles(
    store,
    head,
    own.flatMap(({ path, isNew }) => (isNew ? path : [])),
  );
  const paths = [...own.flatMap(({ path, isNew }) => (isNew ? [] : path)), ...committable];
  return snapshot(store, head, await entriesOnDisk(store, head, paths));
}

export async function takeFirstLookInPlace(context: ProofContext): Promise<Outcome> {
  const [trials, checks, files] = [new Trials(context), wantedAtBaseline(context), await folderAsItIs(context)];
  const runs = await (files ? trials.before(files, checks) : trials.run(undefined, checks, 'before'));
  const stuck = unstartable(context, runs);
  if (stuck.length) return missingProgramHold(stuck);
  const hold = await sandboxHold(context, trials, files, trials.failed(runs));
  if (hold) return hold;
  // Once more, so that what the checks wrote is not taken for the agent's.
  writeRecord<Beginning>(pathOf(context), { files: await folderAsItIs(context), runs });
  return { type: 'baseline-found', baseline: baselineOf(runs) };
}

export async function proveInPlace(context: ProofContext): Promise<Outcome> {
  const { state, task } = context;
  const [trials, checks, files] = [new Trials(context), wantedChecks(context), await folderAsItIs(context)];
  const beginning = readRecord<Beginning>(pathOf(context));
  const before = beginning?.runs.filter((run) => checks.some(({ command }) => command === run.command)) ?? [];
  const after = await trials.run(files, checks);
  const [failed, stage] = [trials.failed(after), checkingStage(state, task)];
  if (failed.length)
    return { type: 'work-checked', finding: { failure: withHistory(context, failureOf(failed), failed, before) } };
  if (!stage || !isJudging(loopOf(state.spec.flow, task.loop), stage))
    return { type: 'work-checked', finding: { proof: task.proof } };

  const range = beginning?.files && files ? ([beginning.files, files] as [string, string]) : undefined;
  const changes =
    range &&
    (await changesBetween(context, range, await commandsOf(context, range[0], checks), seenIn([...before, ...after])));
  const [texts, { excused }] = [changes?.texts ?? { before: new Map(), after: new Map() }, state];
  const runs = { before, after, earlier: [] };
  const list = [
    ...doubtsOf(runs, { texts, excused, hasNewSettings: false, hadTests: true }),
    ...rewrittenTests(before, texts),
    ...rewrittenFiles(changes, testsOf(before).length > 0),
  ];
  const shown = proofOf({ ...runs, without: [], sources: changes?.sources ?? [], texts, excused });
  const proof = list.length ? { ...shown, level: 'checked' as const, fixed: [], fixedChecks: [] } : shown;
  const doubts = await doubtsAbout(context, range, changes, list);
  return { type: 'work-checked', finding: { proof, doubts, isUnchanged: changes && changes.list.length === 0 } };
}

/** Settings and test data, and test files too where their tests are not known one by one. */
function rewrittenFiles(changes: Changes | undefined, knowsTests: boolean): Doubt[] {
  return (changes?.judges ?? [])
    .filter(
      ({ role, before, path }) =>
        role === 'settings' || isManifest(path) || (before && (role === 'data' || !knowsTests)),
    )
    .map(({ path }) => ({ name: path, why: 'changed' }));
}
