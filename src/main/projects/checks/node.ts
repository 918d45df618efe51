// npm, pnpm, yarn and bun.
import type { CheckName } from '../../../core/flow/checks';
import { type Folder, tableOf } from '../../workspace/setup/folder';
import { type NodeManager, workspaceMembers } from '../../workspace/setup/node';
import { runIn } from '../../workspace/setup/shell';
import { filesNamed } from '../../workspace/setup/sources';
import { Scripts } from './scripts';
import { STAND_INS, TARGETS } from './targets';
import { type Commands, forEachCheck } from './types';

const TYPE_CHECKER = /\b(tsc|vue-tsc|svelte-check|astro check)\b/;
const TEST_FILE = /[._](test|spec)\.[cm]?[jt]sx?$/;
const MOST_OPENED = 20;
/** Yarn has no such command in all of its versions. */
const IN_EVERY_MEMBER: Partial<Record<NodeManager, (script: string) => string>> = {
  npm: (script) => `npm run ${script} --workspaces --if-present`,
  pnpm: (script) => `pnpm -r run ${script}`,
  bun: (script) => `bun run --filter '*' ${script}`,
};

export function scriptChecks(folder: Folder): Commands {
  if (!folder.has('package.json')) return {};
  const scripts = new Scripts(folder);
  return forEachCheck((name) => commandFor(scripts, name));
}

/** For a package.json that has no script for a check. */
export function impliedNodeChecks(folder: Folder): Commands {
  if (!folder.has('package.json', 'pnpm-workspace.yaml', 'bunfig.toml')) return {};
  const root = new Scripts(folder);
  const members = workspaceMembers(folder).map((member) => new Scripts(member));
  return forEachCheck((name) => {
    if (commandFor(root, name)) return undefined;
    return inMembers(root, members, name) || (name === 'tests' ? runnerOf(root) : undefined);
  });
}

function commandFor(scripts: Scripts, name: CheckName): string | undefined {
  // Svelte and Astro call their type check `check`.
  const check = scripts.textOf('check') ?? '';
  const isForTypes = TYPE_CHECKER.test(check) && !/test|jest/.test(check);
  const usual = [...TARGETS[name], ...(name === 'typecheck' && isForTypes ? ['check'] : [])].filter(
    (script) => scripts.textOf(script) && !(name === 'tests' && script === 'check' && isForTypes),
  );
  const [best, ...others] = usual.filter((script) => !scripts.textOf(script)?.includes('no test specified'));
  const sound = [best ?? [], STAND_INS[name]].flat().find((script) => scripts.isSound(script));
  const candidates = [sound ?? [], best ?? [], others, name === 'tests' ? 'test:unit' : []].flat();
  return candidates.map((script) => scripts.asCheck(script)).find(Boolean);
}

function inMembers(root: Scripts, members: Scripts[], name: CheckName): string | undefined {
  const found = members.flatMap((member) => {
    const command = commandFor(member, name);
    return command ? { member, command } : [];
  });
  if (found.length === 0) return undefined;
  const shared = TARGETS[name].find((script) =>
    members.every((member) => commandFor(member, name) === (member.textOf(script) && member.byName(script))),
  );
  const forAll = shared && IN_EVERY_MEMBER[root.manager]?.(shared);
  // Packages have to be built in the order of their dependencies, which only these two know.
  if (name === 'build') return root.manager === 'pnpm' || root.manager === 'bun' ? forAll : undefined;
  return forAll ?? found.map(({ member, command }) => runIn(root.folder, member.folder, [command])).join(' && ');
}

function runnerOf(scripts: Scripts): string | undefined {
  const { folder, manager } = scripts;
  const tests = filesNamed(folder, TEST_FILE)
    .slice(0, MOST_OPENED)
    .map((way) => folder.text(way));
  const imports = (module: RegExp): boolean => tests.some((text) => module.test(text));
  if (tests.length === 0) return undefined;
  if (imports(/['"]bun:test['"]/)) return 'bun test';
  const packages = tableOf(folder.json('package.json'), 'devDependencies');
  if ('vitest' in packages) return scripts.exec(['vitest', 'run']);
  if ('jest' in packages) return scripts.exec(['jest']);
  if (manager === 'bun' || folder.has('bunfig.toml')) return imports(/@playwright\/test/) ? undefined : 'bun test';
  return imports(/['"]node:test['"]/) ? 'node --test' : undefined;
}
