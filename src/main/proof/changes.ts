// Sorts an item's changes into the work and what judges it, and makes the two sets of files that mix before and after.
import { posix } from 'node:path';
import { commandsBehind, judgingScripts, wordsOf } from '../../core/proof/commands';
import type { ChangedTexts } from '../../core/proof/compare';
import { isManifest, isSource, type Judges, type Role, roleOf } from '../../core/proof/roles';
import { spliced } from '../../core/proof/splice';
import { patchBetween, textAt, writeBlob } from '../system/git/commits';
import type { Checkout } from '../system/git/git';
import { covers } from '../system/git/status';
import { type Difference, differences, type Entries, type Entry } from '../system/git/trees';
import { type ItemContext, repositoryOf, storeCheckout } from '../workspace/places';
import type { WantedCheck } from './context';

const MOST_READ = 400;
const DECLARES_TESTS = /\b(test|it)\s*[(.]|\bdef test/;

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

export async function commandsOf(context: ItemContext, commit: string, checks: WantedCheck[]): Promise<Commands> {
  const { state, item } = context;
  const place = (path: string): string => posix.join(repositoryOf(state).prefix, path);
  const own = checks.map(({ command }) => command);
  const behind = await commandsBehind(own, (path) => textAt(storeCheckout(context), commit, place(path)));
  return {
    behind,
    scripts: new Set(judgingScripts(behind, `${item.title}\n${item.text}`).map(place)),
    usesRecipes: behind.some((command) => /\b(make|just|task)\b/.test(command)),
    named: new Set(behind.flatMap(wordsOf).map(place)),
  };
}

export function isJudge(role: Role): boolean {
  return role === 'test' || role === 'data' || role === 'settings';
}

/** `seen` are the files that a runner named, as tests or for ending one. */
export async function changesBetween(
  context: ItemContext,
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
    const text = texts.before.get(change.path) ?? texts.after.get(change.path) ?? '';
    if (
      change.role === 'code' &&
      named.has(change.path) &&
      DECLARES_TESTS.test(text) &&
      !text.includes('import.meta.vitest')
    )
      change.role = 'test';
  }

  const [earlierTests, earlierCode]: [Entries, Entries] = [new Map(), new Map()];
  const isInNewPackage = covers(
    list.flatMap(({ path, before }) => (!before && isManifest(path) && path.includes('/') ? posix.dirname(path) : [])),
  );
  const judges: Change[] = [];
  for (const change of list) {
    const { path, role, before: was, after: is } = change;
    const [old, now] = [texts.before.get(path), texts.after.get(path)];
    if (role === 'mixed' && old !== undefined && now !== undefined) {
      const withOldTests = spliced(path, now, old, commands.behind);
      if (withOldTests !== now) {
        judges.push(change);
        earlierTests.set(path, await entryOf(store, withOldTests, is));
      }
      if (!isManifest(path)) earlierCode.set(path, await entryOf(store, spliced(path, old, now, commands.behind), was));
    } else if (isJudge(role)) {
      judges.push(change);
      // What the earlier tests had no use for stays, unless it could reach them.
      const stays =
        !was &&
        (role === 'data' || commands.named.has(path) || (isInNewPackage(path) && !path.endsWith('conftest.py')));
      if (!stays) earlierTests.set(path, was);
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

async function entryOf(store: Checkout, text: string, like: Entry): Promise<Entry> {
  return `${like?.split(' ', 1)} ${await writeBlob(store, text)}`;
}

export async function patchOf(
  context: ItemContext,
  range: [string, string],
  changes: Change[],
  flags: string[] = [],
): Promise<string> {
  const scope = changes.slice(0, MOST_READ).map(({ path }) => `:(top,literal)${path}`);
  return scope.length ? patchBetween(storeCheckout(context), ...range, flags, scope) : '';
}
