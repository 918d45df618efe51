// Sorts a task's changes into the work and what judges it, and makes the two sets of files that mix before and after.
import { posix } from 'node:path';
import { commandsBehind, judgingScripts, wordsOf } from '../../core/proof/commands';
import type { ChangedTexts } from '../../core/proof/compare';
import { holdsTestsInline } from '../../core/proof/inline-tests';
import { isManifest, isSource, type Judges, type Role, roleOf } from '../../core/proof/roles';
import { spliced } from '../../core/proof/splice';
import { formerPaths, type Texts } from '../../core/proof/test-text';
import { textAt, writeBlob } from '../system/git/commits';
import type { Checkout } from '../system/git/git';
import { type PatchStyle, patchBetween } from '../system/git/patches';
import { covers } from '../system/git/status';
import { type Difference, differences, type Entries, type Entry } from '../system/git/trees';
import { repositoryOf, storeCheckout, type TaskContext } from '../workspace/places';
import type { WantedCheck } from './context';
import { setUpFilesAmong } from './set-up-files';
import { testHelpersAmong } from './test-helpers';

const MOST_READ = 400;
const OPTIONAL_MANIFEST = /(^|\/)(pyproject\.toml|setup\.cfg)$/;
/** Unlike a file in `tests`, it is compiled only if another file declares it. */
const RUST_MODULE = /(^|\/)src\/.+\.rs$/;

export interface Change extends Difference {
  role: Role;
}

export interface Changes {
  list: Change[];
  /** Of tests, settings and files that hold both. */
  texts: ChangedTexts;
  /** Laid over the work, these give the earlier tests and settings on the new code. */
  earlierTests: Entries;
  /** And these the new tests on the earlier code, with the new dependencies. */
  earlierCode: Entries;
  /** The files in which tests, their data or settings differ. */
  judges: Change[];
  touchesSettings: boolean;
  hasNewSettings: boolean;
  sources: string[];
}

export interface Commands extends Judges {
  behind: string[];
  /** The words of the checks' own commands, as paths. */
  named: ReadonlySet<string>;
}

export async function commandsOf(context: TaskContext, commit: string, checks: WantedCheck[]): Promise<Commands> {
  const { state, task } = context;
  const place = (path: string): string => posix.join(repositoryOf(state).prefix, path);
  const own = checks.map(({ command }) => command);
  const behind = await commandsBehind(own, (path) => textAt(storeCheckout(context), commit, place(path)));
  return {
    behind,
    scripts: new Set(judgingScripts(behind, `${task.title}\n${task.text}`).map(place)),
    usesRecipes: behind.some((command) => /\b(make|just|task)\b/.test(command)),
    named: new Set(behind.flatMap(wordsOf).map(place)),
  };
}

export function isJudge(role: Role): boolean {
  return role === 'test' || role === 'data' || role === 'settings';
}

/** `seen` are the files that a runner named, as tests or for ending one. */
export async function changesBetween(
  context: TaskContext,
  [before, after]: [string, string],
  commands: Commands,
  seen: { tests: string[]; exits: string[] },
): Promise<Changes> {
  const store = storeCheckout(context);
  const list = (await differences(store, before, after)).map(
    (each): Change => ({ ...each, role: roleOf(each.path, commands) }),
  );
  const texts = { before: new Map<string, string>(), after: new Map<string, string>() };
  const [named, exits] = [new Set(seen.tests), new Set(seen.exits)];
  const isRead = ({ path, role }: Change): boolean =>
    role === 'test' || role === 'mixed' || named.has(path) || exits.has(path);
  for (const change of list.filter(isRead).filter(({ role }, at) => at < MOST_READ || role === 'mixed')) {
    for (const [side, commit] of [
      ['before', before],
      ['after', after],
    ] as const)
      if (change[side]) texts[side].set(change.path, (await textAt(store, commit, change.path)) ?? '');
    if (change.role === 'code' && named.has(change.path)) change.role = roleOfNamed(change.path, texts);
  }
  const oldCode = list.filter((each) => each.before && each.role === 'code');
  for (const change of await setUpFilesAmong(store, before, oldCode)) change.role = 'settings';
  for (const change of await testHelpersAmong(store, before, oldCode)) change.role = 'test';
  const origins = originsIn(list, texts);

  const [earlierTests, earlierCode]: [Entries, Entries] = [new Map(), new Map()];
  const isInNewPackage = covers(
    list.flatMap(({ path, before }) => (!before && isManifest(path) && path.includes('/') ? posix.dirname(path) : [])),
  );
  const judges: Change[] = [];
  for (const change of list) {
    const { path, role, before: was, after: is } = change;
    const origin = origins.get(path);
    // Adding or deleting such a file changes the runner's settings as much as editing it does.
    const absent = OPTIONAL_MANIFEST.test(path) && !isInNewPackage(path) ? '' : undefined;
    const [old, now] = [texts.before.get(origin?.path ?? path) ?? absent, texts.after.get(path) ?? absent];
    if (role === 'mixed' && old !== undefined && now !== undefined) {
      const withOldTests = spliced(path, now, old, commands.behind);
      const withNewTests = spliced(path, old, now, commands.behind);
      if (withOldTests !== now || withNewTests !== old) judges.push(change);
      if (withOldTests !== now) earlierTests.set(path, await entryOf(store, withOldTests, is ?? was));
      if (!isManifest(path)) earlierCode.set(path, was && (await entryOf(store, withNewTests, was)));
    } else if (isJudge(role)) {
      judges.push(change);
      // What the earlier tests had no use for stays, unless it could reach them.
      const stays =
        !was &&
        (role === 'data' ||
          commands.named.has(path) ||
          RUST_MODULE.test(path) ||
          (isInNewPackage(path) && !path.endsWith('conftest.py')));
      if (!stays || origin) earlierTests.set(path, was ?? origin?.before);
    } else if (role !== 'dependencies' && !isManifest(path)) earlierCode.set(path, was);
  }
  const settings = judges.filter(({ role, path }) => role === 'settings' || (role === 'mixed' && isManifest(path)));
  return {
    list,
    texts,
    earlierTests,
    earlierCode,
    judges,
    touchesSettings: settings.length > 0,
    hasNewSettings: settings.some((each) => each.before),
    sources: list.filter(({ path, role, after }) => after && !isJudge(role) && isSource(path)).map(({ path }) => path),
  };
}

/** A runner has given it as a test's file, though its name does not say so. */
function roleOfNamed(path: string, { before, after }: ChangedTexts): Role {
  if (!isSource(path)) return 'data';
  const [was, is] = [before.get(path), after.get(path)];
  const isInline = [was, is].some((text) => text && holdsTestsInline(path, text));
  const declaresTests = path.endsWith('.py') ? /^\s*(async )?def test/m : /\b(test|it)\s*[(.]/;
  return isInline ? 'mixed' : declaresTests.test(was ?? is ?? '') ? 'test' : 'code';
}

/** Tests that are part of the code move with it, and cannot be put back where they were. So renamed files are followed. */
function originsIn(list: Change[], texts: ChangedTexts): Map<string, Change | undefined> {
  const movable = list.filter(({ path, role }) => (role === 'mixed' && !isManifest(path)) || RUST_MODULE.test(path));
  const only = (side: 'before' | 'after'): Texts =>
    new Map(
      movable
        .filter((each) => each[side] && !(each.before && each.after))
        .slice(0, MOST_READ)
        .map(({ path }) => [path, texts[side].get(path) ?? '']),
    );
  const paths = [...formerPaths(only('before'), only('after'))];
  return new Map(paths.map(([path, former]) => [path, movable.find((each) => each.path === former)]));
}

async function entryOf(store: Checkout, text: string, like: Entry): Promise<Entry> {
  return `${like?.split(' ', 1)} ${await writeBlob(store, text)}`;
}

export async function patchOf(
  context: TaskContext,
  range: [string, string],
  changes: Change[],
  style?: PatchStyle,
): Promise<string> {
  const only = changes.slice(0, MOST_READ).map(({ path }) => path);
  return only.length ? patchBetween(storeCheckout(context), ...range, { style, only }) : '';
}
