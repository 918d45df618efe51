// On the computer that does the work: taking a run, showing how it goes, and giving it back.
import { cpSync, existsSync, lstatSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Inputs } from '../../core/api/contract';
import { type Kit, MIRRORED, type Sight } from '../../core/api/remote';
import { Problem } from '../../core/problem';
import { isPlainPath, isRefOfRun } from '../../core/remote/intake';
import { fold } from '../../core/run/apply';
import type { RunEvent } from '../../core/run/events';
import type { RunSettings } from '../../core/run/spec';
import { Journal, JournalReader, journalPath } from '../engine/journal';
import { saveCeiling } from '../engine/together/limits';
import { saveSettings } from '../projects/project';
import { keepsCrashing } from '../pulls/going-on';
import { contextOf } from '../runs/afterwards';
import { saveVisit, visitOf } from '../runs/away';
import { needOfJournal, needsOf } from '../runs/claims';
import { refsOfRun } from '../runs/departure';
import type { Engine } from '../runs/engine';
import { requireAgents } from '../runs/settings';
import { summaryOf } from '../runs/summaries';
import { staleMark } from '../schedules/elsewhere';
import { ScheduleStore } from '../schedules/store';
import { attempt } from '../system/attempt';
import { inside, linesAfter, readBytes, sizeOf } from '../system/files';
import { entriesIn, filesBelow } from '../system/folders';
import { existing } from '../system/git/commits';
import { updateRefs } from '../system/git/refs';
import { packObjects } from '../system/git/sending';
import { tokenOf } from '../system/lock';
import { PRIVATE_FILE } from '../system/private-files';
import { projectCheckout, storeFolder } from '../workspace/places';
import { furnish, isInUse, ownFlags, ownSpec, placeOf, withCheckout } from './checkout';
import { captureOpenTries, removeLaterJobs } from './cut-short';
import { grownFilesOf, readFiles } from './kit';

type Asked = Inputs['remote'];

const PACK = 'outgoing.pack';
const PIECE_BYTES = 2 ** 19;
const WAIT_MS = 1500;
const POLL_MS = 40;

export async function settleHere(
  engine: Engine,
  { project, settings, spec }: Asked['settle'] & Pick<Kit, 'settings'>,
): Promise<RunSettings> {
  const own = ownSpec(engine, project, spec);
  saveSettings(engine.home, project, settings);
  return requireAgents(engine.home, own, await engine.env);
}

export function takeRun(engine: Engine, asked: Asked['take'] & { kit: Kit }): Promise<void> {
  const { project, run, sitting, kit, isAttended } = asked;
  const runs = engine.runs(project);
  return withCheckout(engine, project, async () => {
    if (visitOf(runs.folderOf(run))?.sitting === sitting) return;
    const moved = (hasIdentity?: boolean): RunEvent[] =>
      asked.events.map((event) => {
        if (event.type === 'run-started')
          return {
            ...event,
            spec: ownSpec(engine, project, event.spec, hasIdentity),
            settings: ownFlags(event.settings),
          };
        if (event.type !== 'run-resumed') return event;
        const overrides = event.spec?.overrides && { overrides: ownFlags(event.spec.overrides) };
        return { ...event, spec: { ...event.spec, ...overrides }, settings: ownFlags(event.settings) };
      });
    const state = fold(moved());
    const refs = Object.entries(asked.refs);
    if (state.spec.id !== run || !refs.every(([ref]) => isRefOfRun(state, ref)))
      throw new Problem('That is not the record of this run.');
    // The person has stopped waiting for that sitting, and has no other way to end it.
    const earlier = engine.going(run);
    earlier?.driver.abandon();
    await earlier?.finished.catch(() => undefined);
    // Schedules keep the copy up to date themselves, with the files that they need.
    const isScheduled = ScheduleStore.of(engine.home, project).ids().length > 0;
    const resets = !isScheduled && !isInUse(engine, project);

    await engine.launch(project, state, state.isTending ? [needOfJournal(run)] : needsOf(state), async (runFolder) => {
      const [env, events] = [await engine.env, moved(await furnish(engine, project, kit, resets))];
      const context = { state, runFolder, env };
      const gone = [...(await refsOfRun(context)).keys()].filter((ref) => !asked.refs[ref]);
      await updateRefs(projectCheckout(context), [...refs, ...gone.map((ref): [string] => [ref])]);
      const original = state.spec.branchedFrom && attempt(() => runs.locate(state.spec.branchedFrom?.run ?? ''));
      if (original && existsSync(storeFolder(original)))
        cpSync(storeFolder(original), storeFolder(runFolder), { recursive: true, force: false });

      const opening = events.findLast((event) => event.type === 'run-started' || event.type === 'run-resumed');
      if (opening)
        opening.settings = {
          ...(await requireAgents(engine.home, state.spec, env)),
          deliver: opening.settings.deliver,
        };
      removeLaterJobs(context);
      Journal.create(runFolder, events);
      saveVisit(runFolder, { sitting, isAttended });
      saveCeiling(runFolder, asked.ceilingUsd);
      return new Journal(runFolder);
    });
  });
}

function folderOf(engine: Engine, { project, run }: { project: string; run: string }): string {
  placeOf(engine, project);
  return engine.runs(project).locate(run);
}

/** Its engine was killed. If it cannot be resumed, it goes back as interrupted, with what its tries had made. */
async function revive(engine: Engine, project: string, run: string): Promise<void> {
  const runs = engine.runs(project);
  const folder = runs.folderOf(run);
  if (runs.isLive(run) || visitOf(folder)?.isReturned) return;
  const { status, resumable } = summaryOf(folder, () => runs.isLive(run));
  if (status !== 'interrupted') return;
  if (resumable && !keepsCrashing(folder) && (await engine.resume(project, run).catch(() => undefined))) return;
  const capture = async (): Promise<void> => captureOpenTries(await contextOf(engine, project, run));
  await engine.exclusively(project, capture, needOfJournal(run)).catch(() => undefined);
}

export async function lookAtRun(engine: Engine, asked: Asked['look']): Promise<Sight> {
  const { project, run, after } = asked;
  const folder = folderOf(engine, asked);
  saveCeiling(folder, asked.ceilingUsd);
  await revive(engine, project, run);
  for (const deadline = Date.now() + WAIT_MS; ; await sleep(POLL_MS)) {
    // In this order, so that the files hold all that the events speak of, and a halted run's are whole.
    const isLive = engine.runs(project).isLive(run);
    const { lines, end } = linesAfter(journalPath(folder), asked.cursor ?? 0);
    const fresh = asked.cursor === undefined ? lines.slice(after + 1) : lines;
    const files = listFiles(folder, isLive ? asked : undefined);
    const stamp = tokenOf(JSON.stringify([isLive, files]));
    if (fresh.length || stamp !== asked.stamp || Date.now() > deadline)
      return { events: fresh.map((line) => JSON.parse(line)), cursor: end, stamp, files, isLive };
    // A run that waits here for the person is looked at seldom.
    if (!isLive) await sleep(WAIT_MS);
  }
}

function listFiles(folder: string, only?: Pick<Asked['look'], 'jobs' | 'laterThan'>): Sight['files'] {
  const jobs = entriesIn(join(folder, 'sessions'))
    .map(({ path }) => Number(path))
    .filter((job) => !only || job > only.laterThan || only.jobs.includes(job));
  const paths = [
    ...jobs.flatMap((job) =>
      entriesIn(join(folder, 'sessions', String(job))).map(({ path }) => `sessions/${job}/${path}`),
    ),
    ...(only ? [] : filesBelow(join(folder, 'left-out')).map((path) => `left-out/${path}`)),
  ];
  return paths.flatMap((path) => {
    if (!MIRRORED.test(path) || !isPlainPath(path)) return [];
    const stats = lstatSync(join(folder, path), { throwIfNoEntry: false });
    return stats?.isFile() ? { path, size: stats.size, isExecutable: (stats.mode & 0o100) > 0 } : [];
  });
}

/** Empty at its end, and for a file that has gone. */
export function readPiece(engine: Engine, { path = PACK, offset, ...ref }: Asked['read']): string {
  const file = inside(folderOf(engine, ref), path);
  const length = Math.min(PIECE_BYTES, sizeOf(file) - offset);
  return (length > 0 && attempt(() => readBytes(file, offset, length).toString('base64'))) || '';
}

export async function packForRun(engine: Engine, { wanted, had, ...ref }: Asked['pack']): Promise<number> {
  const runFolder = folderOf(engine, ref);
  const { root } = placeOf(engine, ref.project);
  const env = await engine.env;
  const store = existsSync(storeFolder(runFolder)) ? { GIT_OBJECT_DIRECTORY: storeFolder(runFolder) } : undefined;
  const checkout = { cwd: root, env: { ...env, ...store } };
  const present = new Set(await existing(checkout, [...wanted, ...had]));
  const [sent, spared] = [wanted.filter((id) => present.has(id)), had.filter((id) => present.has(id))];
  if (sent.length === 0) return 0;
  await packObjects(checkout, sent, spared, join(runFolder, PACK));
  return sizeOf(join(runFolder, PACK));
}

export async function releaseRun(
  engine: Engine,
  { events, ...ref }: Asked['release'],
): Promise<{ refs: Record<string, string>; files: Kit['files'] } | undefined> {
  const { project, run } = ref;
  const folder = folderOf(engine, ref);
  if (engine.runs(project).isLive(run)) return undefined;
  const release = async (): ReturnType<typeof releaseRun> => {
    if (new JournalReader(folder).next().length > events) return undefined;
    const [context, visit] = [await contextOf(engine, project, run), visitOf(folder)];
    const refs = Object.fromEntries(await refsOfRun(context));
    const files = readFiles(project, grownFilesOf(context.state.spec.flow));
    if (!visit) writeFileSync(staleMark(engine.home, project), '', PRIVATE_FILE);
    saveVisit(folder, { ...visit, isReturned: true });
    return { refs, files };
  };
  return engine.exclusively(project, release, needOfJournal(run));
}

export function scheduledRuns(engine: Engine, project: string): RunEvent[] {
  placeOf(engine, project);
  const runs = engine.runs(project);
  return runs
    .list()
    .runs.filter(({ id, schedule }) => schedule && !visitOf(runs.folderOf(id)))
    .flatMap(({ id }) => new JournalReader(runs.folderOf(id)).next()[0] ?? []);
}
