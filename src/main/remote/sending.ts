// Takes a project's commits, and a run, to another computer. Each step is safe to repeat.
import { randomBytes } from 'node:crypto';
import { basename, join } from 'node:path';
import * as z from 'zod';
import { Problem } from '../../core/problem';
import { withTheirFindings } from '../../core/remote/intake';
import { unfitForSending } from '../../core/remote/placing';
import { fold } from '../../core/run/apply';
import type { Repository, RunSettings, RunSpec } from '../../core/run/spec';
import { queueTip } from '../../core/run/work';
import { JournalReader } from '../engine/journal';
import { ceilingFor } from '../engine/together/limits';
import { readSettings } from '../projects/project';
import type { Away } from '../runs/away';
import type { Engine } from '../runs/engine';
import { settingsFor } from '../runs/settings';
import { existing } from '../system/git/commits';
import { type Checkout, withEnv } from '../system/git/git';
import { listRefs } from '../system/git/refs';
import { pushCommits } from '../system/git/sending';
import { tokenOf, withLock } from '../system/lock';
import { readStored, writeStored } from '../system/stored';
import { repositoryOf, storeCheckout } from '../workspace/places';
import { fetchedRefs } from '../workspace/run-branch';
import { digestsOf, filesOfFlow, kitOf } from './kit';
import type { Caller } from './links';

export interface Errand {
  engine: Engine;
  host: string;
  call: Caller;
}

/** It exists once anything has been sent. */
export function remoteFolder(home: string): string {
  return join(home, 'remote');
}

export function remoteLocks(home: string): string {
  return join(remoteFolder(home), 'lock');
}

/** Two computers may have projects at the same path, and send both to one server. */
function ownName(home: string): Promise<string> {
  const path = join(remoteFolder(home), 'name.json');
  return withLock(remoteLocks(home), 'name', async () => {
    const known = readStored(path, z.object({ name: z.string().optional() })).name;
    const name = known ?? randomBytes(16).toString('hex');
    if (!known) writeStored(path, { name });
    return name;
  });
}

/** Gives the path of the project's copy there, which then has the commits of `from`. */
export async function openCopy(
  { engine, host, call }: Errand,
  project: string,
  { root, prefix }: Repository,
  from?: { checkout: Checkout; commits: string[] },
): Promise<string> {
  const key = tokenOf([await ownName(engine.home), project, root].join('\0'));
  const name = basename(root).replace(/^\.git$|[\\:]/gi, '-') || 'project';
  return withLock(remoteLocks(engine.home), `push-${tokenOf(key + host)}`, async () => {
    const copy = await call((api) => api.remote.open({ key, name, prefix, commits: from?.commits ?? [] }));
    const missing = from?.commits.filter((commit) => copy.missing.includes(commit)) ?? [];
    if (from && missing.length) {
      const { gitOver } = await import('../computers/link');
      const { url, env } = await gitOver(engine.home, from.checkout.env, host, copy.root);
      await pushCommits(withEnv(from.checkout, env), url, missing);
    }
    return copy.project;
  });
}

export async function settleThere(errand: Errand, spec: RunSpec): Promise<RunSettings> {
  const { engine, host, call } = errand;
  const own = settingsFor(engine.home, spec);
  const unfit = unfitForSending(spec.flow, own.deliver, host);
  if (unfit || !spec.repository) throw new Problem(unfit ?? '');
  const project = await openCopy(errand, spec.project, spec.repository);
  const settings = readSettings(engine.home, spec.project);
  const theirs = await call((api) => api.remote.settle({ project, settings, spec })).catch((error: Error) => {
    throw error instanceof Problem ? error : new Problem(`On ${host}: ${error.message}`);
  });
  return withTheirFindings(own, { ...theirs, runBudgetUsd: undefined });
}

/** Gives the record of a run that has arrived. */
export async function handOver(errand: Errand, away: Away): Promise<Away> {
  const { engine, call } = errand;
  const { project, run, sitting, isAttended } = away;
  const runFolder = engine.runs(project).folderOf(run);
  const events = new JournalReader(runFolder).next();
  const state = fold(events);
  const checkout = storeCheckout({ state, runFolder, env: await engine.env });
  const commit = away.commit ?? state.tip;
  if (!commit) throw new Problem('The branch that the run began on no longer exists.');

  const own = state.deliver === 'pr' ? {} : { [`refs/heads/${state.spec.branch}`]: queueTip(state) ?? commit };
  const refs = { ...own, ...away.refs };
  // Other snapshots may hold the person's edits. Work for a pull request never does.
  const known = state.tasks.flatMap(({ work, pull, queued }) => [
    work?.base,
    ...(work?.commits ?? []).map(({ id }) => id),
    ...(pull && queued ? [work?.start, work?.files] : []),
  ]);
  const fetched = (await listRefs(checkout, [fetchedRefs(state)])).values();
  const named = [commit, state.tip, ...Object.values(refs), ...state.pulls.map(({ tip }) => tip), ...fetched, ...known];
  const commits = await existing(checkout, [...new Set(named.filter((id) => id !== undefined))]);

  const repository = repositoryOf(state);
  const there = await openCopy(errand, project, repository, { checkout, commits });
  const paths = state.isTending || state.spec.branchedFrom ? [] : filesOfFlow(project, state.spec.flow, state.tasks);
  const texts = [state.settings.context, ...state.tasks.map(({ text }) => text)];
  const kit = await kitOf(engine, { project, repository, commit }, { paths, texts });
  const ceilingUsd = ceilingFor(engine.home, state.spentUsd);
  await call((api) => api.remote.take({ project: there, run, sitting, events, refs, kit, isAttended, ceilingUsd }));
  const files = state.spec.flow.folder ? digestsOf(kit.files) : {};
  return { ...away, stage: 'there', there, files, lostAt: undefined, trouble: undefined };
}
