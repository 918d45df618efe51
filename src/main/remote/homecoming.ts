// A run comes back as its branches, and is an ordinary run from then on. Each step is safe to repeat.
import { dirname } from 'node:path';
import { writeFileSync as writeAtomically } from 'atomically';
import * as z from 'zod';
import { filesSchema, type Kit, refsSchema } from '../../core/api/remote';
import { isRefOfRun, Unbelievable } from '../../core/remote/intake';
import { canBeAddedNow } from '../../core/remote/placing';
import type { RunState } from '../../core/run/state';
import { queueTip } from '../../core/run/work';
import { Journal } from '../engine/journal';
import { FileViews } from '../engine/views/file-views';
import { tenderOf } from '../pulls/tender';
import { contextOf, withJournal } from '../runs/afterwards';
import { type Away, awayOf, hasMark, saveAway } from '../runs/away';
import { refsOfRun } from '../runs/departure';
import type { Engine } from '../runs/engine';
import { causeOf, inside, stagingPath } from '../system/files';
import { existing, publish } from '../system/git/commits';
import { checkoutOf, updateRefs } from '../system/git/refs';
import { makePrivateFolder } from '../system/private-files';
import { tellIssues } from '../tasks/issues/tell';
import { setAside } from '../workspace/left-out';
import { projectCheckout, type RunContext, storeCheckout } from '../workspace/places';
import { capturesOf, removeHollowCaptures, removeLaterJobs } from './cut-short';
import { digestsOf, grownFilesOf, readFiles } from './kit';
import type { RunMirror } from './mirror';
import type { Errand } from './sending';

const releasedSchema = z.object({ refs: refsSchema, files: filesSchema });

/** False if the run has gone on there meanwhile. */
export async function bringBack({ engine, call }: Errand, away: Away, mirror: RunMirror): Promise<boolean> {
  const answer = await call((api) => api.remote.release({ ...mirror.there, events: mirror.length }));
  if (!answer) return false;
  const released = releasedSchema.safeParse(answer).data;
  if (!released || !Object.keys(released.refs).every((ref) => isRefOfRun(mirror.state, ref)))
    throw new Unbelievable('it names a place outside the run');
  const context = await contextOf(engine, away.project, away.run);
  await mirror.fetchObjects([...Object.values(released.refs), ...capturesOf(context).flatMap(({ ids }) => ids)]);
  const warnings = [
    ...(await setRefs(context, away, released.refs)),
    ...takeFiles(context.state, away, released.files),
  ];
  arrive(engine, context, away, warnings);
  return true;
}

/** Takes the run back with what has arrived of it. */
export async function giveUp(engine: Engine, away: Away, reason: string): Promise<void> {
  const context = await contextOf(engine, away.project, away.run);
  const { state } = context;
  const tips = [
    [state.spec.branch, state.deliver === 'pr' ? undefined : queueTip(state)],
    ...state.tasks.map(({ branch, shelved }) => [branch, shelved]),
    ...state.pulls.map(({ branch, tip }) => [branch, tip]),
  ].flatMap(([branch, tip]) => (branch && tip ? [[`refs/heads/${branch}`, tip]] : []));
  const warnings = await setRefs(context, away, { ...away.refs, ...Object.fromEntries(tips) });
  removeLaterJobs(context);
  await removeHollowCaptures(context);
  arrive(engine, context, away, [reason, ...warnings]);
}

function arrive(engine: Engine, { runFolder }: RunContext, away: Away, warnings: string[]): void {
  const journal = new Journal(runFolder);
  try {
    for (const message of warnings) {
      const before = journal.state;
      if (before.warnings.at(-1) !== message)
        engine.announce(journal.append({ type: 'warned', message }), before, journal.state);
    }
    journal.sync();
  } finally {
    journal.close();
  }
  saveAway(runFolder, { ...away, stage: 'back', lostAt: undefined, trouble: undefined });
}

/** A branch that the person is on, or has moved, is left as it is. */
async function setRefs(context: RunContext, away: Away, refs: Record<string, string>): Promise<string[]> {
  const [project, store, now] = [projectCheckout(context), storeCheckout(context), await refsOfRun(context)];
  const arrived = await existing(store, Object.values(refs));
  const warnings: string[] = [];
  for (const ref of new Set([...Object.keys(refs), ...Object.keys(away.refs)])) {
    const [tip, had, branch] = [refs[ref], now.get(ref), ref.replace('refs/heads/', '')];
    if (tip === had || (tip && !arrived.includes(tip))) continue;
    if (had && (had !== away.refs[ref] || (await checkoutOf(project, branch)))) {
      if (tip) warnings.push(`You have used the branch ${branch} meanwhile, so it was left as it is.`);
    } else await (tip ? publish(store, [tip], ref) : updateRefs(project, [[ref]]));
  }
  return warnings;
}

/** A flow's task files have grown there. */
function takeFiles({ spec: { project, flow } }: RunState, away: Away, files: Kit['files']): string[] {
  const grown = grownFilesOf(flow).filter((path) => !away.isFound || /^\.ralph-flow\/.+\.md$/.test(path));
  const [here, there] = [digestsOf(readFiles(project, grown)), digestsOf(files)];
  return files.flatMap(({ path, bytes }) => {
    if (!grown.includes(path) || [here[path], away.files[path]].includes(there[path])) return [];
    const [target, isEdited] = [inside(project, path), here[path] !== undefined && here[path] !== away.files[path]];
    if (isEdited) setAside(target);
    makePrivateFolder(dirname(target));
    writeAtomically(target, Buffer.from(bytes, 'base64'), { tmpCreate: stagingPath });
    return isEdited ? `${path} was changed both here and on ${away.host}. Your version is kept beside it.` : [];
  });
}

/** The delivery that a run on this computer would have made as it went. */
export async function settleIn(engine: Engine, { project, run, sitting }: Away): Promise<void> {
  const { state, runFolder, env } = await contextOf(engine, project, run);
  if (state.spec.flow.folder && !state.isTending)
    await new FileViews(runFolder, env).write(state).catch(() => undefined);
  if (hasMark(runFolder, 'owes-adding') && canBeAddedNow(state))
    await engine.resume(project, run, { command: { type: 'delivery-chosen', deliver: 'merge' } }).catch((error) =>
      withJournal(engine, project, run, async (_, journal) => {
        journal.append({ type: 'warned', message: `The work is back, but was not added. ${causeOf(error)}` });
      }).catch(() => undefined),
    );
  if (state.deliver === 'pr') tenderOf(engine)?.takeUp({ project, run });
  // It may have been sent off again already.
  if (awayOf(runFolder)?.sitting === sitting) saveAway(runFolder, undefined);
  await tellIssues(engine, state);
}
