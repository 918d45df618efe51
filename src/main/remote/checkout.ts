// On the computer that does the work: its copy of another's project. There is one for each, so worktrees stay warm.
import { existsSync, realpathSync, rmSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { writeFileSync as writeAtomically } from 'atomically';
import type { Inputs } from '../../core/api/contract';
import type { Kit } from '../../core/api/remote';
import { Problem } from '../../core/problem';
import type { Repository, RunSettings, RunSpec } from '../../core/run/spec';
import { isActive } from '../../core/run/state';
import { saveSettings } from '../projects/project';
import { addScreenshot } from '../projects/screenshots';
import { checkoutsFolder, visitOf } from '../runs/away';
import { isCheckout } from '../runs/departure';
import type { Engine } from '../runs/engine';
import { staleMark } from '../schedules/elsewhere';
import { inside, stagingPath } from '../system/files';
import { existing } from '../system/git/commits';
import { knowsIdentity, saveAuthor } from '../system/git/config';
import { initReceiver, resetTo, setOrigin } from '../system/git/sending';
import { tokenOf, withLock } from '../system/lock';
import { makePrivateFolder } from '../system/private-files';

export async function openCheckout(
  engine: Engine,
  { key, name, prefix, commits }: Inputs['remote']['open'],
): Promise<{ root: string; project: string; missing: string[] }> {
  const folder = join(checkoutsFolder(engine.home), key, name);
  makePrivateFolder(join(folder, prefix));
  const checkout = { cwd: realpathSync(folder), env: await engine.env };
  await withLock(locksOf(engine), key, () => initReceiver(checkout));
  const present = new Set(await existing(checkout, commits));
  const missing = commits.filter((commit) => !present.has(commit));
  return { root: checkout.cwd, project: realpathSync(join(folder, prefix)), missing };
}

function locksOf({ home }: Engine): string {
  return join(checkoutsFolder(home), 'lock');
}

/** Refuses any other project, whose files are somebody's own. */
export function placeOf({ home }: Engine, project: string): Pick<Repository, 'root' | 'prefix'> {
  const parent = isCheckout(home, project) ? realpathSync(checkoutsFolder(home)) : '';
  const [key, name, ...inner] = parent ? relative(parent, project).split(sep) : [];
  if (!key || !name) throw new Problem('This is no copy of another computer’s project.', 'forbidden');
  return { root: join(parent, key, name), prefix: inner.map((each) => `${each}/`).join('') };
}

export function withCheckout<T>(engine: Engine, project: string, work: () => Promise<T>): Promise<T> {
  return withLock(locksOf(engine), tokenOf(placeOf(engine, project).root), work);
}

/** Nothing in it is sent on, and the other computer's folders mean nothing here. */
export function ownFlags<Flags extends Partial<RunSettings>>(flags: Flags): Flags {
  const { host: _, sandboxWrite, ...rest } = flags;
  return { ...rest, ...(sandboxWrite && { sandboxWrite: sandboxWrite.filter(existsSync) }) } as Flags;
}

export function ownSpec(engine: Engine, project: string, spec: RunSpec, hasIdentity = true): RunSpec {
  const repository = { ...placeOf(engine, project), branch: spec.repository?.branch ?? 'main', hasIdentity };
  return { ...spec, project, repository, overrides: ownFlags(spec.overrides) };
}

/** A run reads its task file there while it goes, and a flow keeps its progress there until it has gone back. */
export function isInUse(engine: Engine, project: string): boolean {
  const runs = engine.runs(project);
  return runs
    .list()
    .runs.some(({ id, status, isFlow }) => !visitOf(runs.folderOf(id))?.isReturned && (isActive(status) || isFlow));
}

/** Runs start from their own branches, so the copy's commit matters only to schedules. Tells whether git knows a name. */
export async function furnish(engine: Engine, project: string, kit: Kit, resets: boolean): Promise<boolean> {
  const checkout = { cwd: placeOf(engine, project).root, env: await engine.env };
  if (resets) await resetTo(checkout, kit.branch, kit.commit);
  makePrivateFolder(project);
  for (const { path, bytes } of kit.files) {
    const target = inside(project, path);
    makePrivateFolder(dirname(target));
    writeAtomically(target, Buffer.from(bytes, 'base64'), { tmpCreate: stagingPath, fsync: false });
  }
  if (kit.author.name && kit.author.email) await saveAuthor(checkout, kit.author, 'local');
  if (kit.origin) await setOrigin(checkout, kit.origin);
  saveSettings(engine.home, project, kit.settings);
  for (const bytes of kit.screenshots) addScreenshot(engine.home, project, Buffer.from(bytes, 'base64'));
  return knowsIdentity(checkout);
}

export function refreshCheckout(engine: Engine, project: string, kit: Kit): Promise<boolean> {
  return withCheckout(engine, project, async () => {
    if (isInUse(engine, project)) return false;
    await furnish(engine, project, kit, true);
    rmSync(staleMark(engine.home, project), { force: true });
    return true;
  });
}
