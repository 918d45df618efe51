// npm, pnpm, yarn and bun.
import { parse } from 'yaml';
import { attempt } from '../../system/attempt';
import { distinct, type Folder, namesIn, stringsOf, type Table, tableOf } from './folder';
import { isMember, membersOf } from './globs';
import { digestOf, type Lock, lockIn } from './lock';
import type { Step } from './types';

export type NodeManager = 'npm' | 'pnpm' | 'yarn' | 'bun';

/** npm is last: its lock file is the one that people make by accident. */
const LOCKS: Record<NodeManager, string[]> = {
  pnpm: ['pnpm-lock.yaml'],
  bun: ['bun.lock', 'bun.lockb'],
  yarn: ['yarn.lock'],
  npm: ['npm-shrinkwrap.json', 'package-lock.json'],
};
const MANAGERS = Object.keys(LOCKS) as NodeManager[];
const DEPENDENCIES = ['dependencies', 'devDependencies', 'optionalDependencies', 'peerDependencies'];
const FIELDS = [
  ...DEPENDENCIES,
  ...['name', 'bin', 'workspaces', 'packageManager', 'overrides', 'resolutions', 'pnpm', 'catalog', 'catalogs'],
  ...['dependenciesMeta', 'peerDependenciesMeta', 'patchedDependencies', 'trustedDependencies', 'allowScripts'],
];
const SETTINGS = ['.npmrc', '.yarnrc', '.yarnrc.yml', 'pnpm-workspace.yaml', '.pnpmfile.cjs', 'bunfig.toml'];
/** An audit waits for the network, and Corepack would write its choice into package.json. */
const ENV = { npm_config_audit: 'false', npm_config_fund: 'false', COREPACK_ENABLE_AUTO_PIN: '0' };

export function nodeManager(folder: Folder): NodeManager {
  return managerAt(workspaceRoot(folder));
}

export function workspaceMembers(root: Folder): Folder[] {
  return distinct(membersOf(root, patternsOf(root), 'package.json'));
}

export function nodeSteps(packages: Folder[]): Step[] {
  const own = packages.filter((folder) => folder.has('package.json', 'pnpm-workspace.yaml'));
  return distinct(own.map(workspaceRoot)).map(stepAt);
}

function stepAt(root: Folder): Step {
  const manager = managerAt(root);
  const lock = lockIn(root, ...LOCKS[manager]);
  const manifest = root.json('package.json');
  const members = workspaceMembers(root);
  const isBerry = manager === 'yarn' && usesBerry(root, lock);
  // Berry runs no script before an install, however empty.
  const isNeeded = isBerry || members.length > 0 || rangesOf(manifest).length > 0;
  const install = isBerry ? 'yarn install --no-immutable' : installCommand(manager, lock);
  const linked = rangesOf(manifest).flatMap((range) => /^(?:file|link):(.+)/.exec(String(range))?.[1] ?? []);
  const packages = [root, ...members, ...linked.map((way) => root.child(way))];
  const patches = namesIn(root.child('patches').path, 200).map((name) => `patches/${name}`);
  const inputs = [
    digestOf(lock),
    [...SETTINGS, ...patches, ...linked].map((name) => root.digest(name)),
    packages.map((each) => [each.way, fieldsOf(each.json('package.json'))]),
  ];
  return { folder: root, commands: isNeeded ? [...(lock?.fetch ?? []), install] : [], inputs, env: ENV };
}

/** None is the frozen kind, which refuses a lock file that is a little behind its manifest. */
function installCommand(manager: NodeManager, lock: Lock | undefined): string {
  switch (manager) {
    case 'npm':
      return `npm install ${lock ? '--no-save' : '--no-package-lock'}`;
    case 'pnpm':
      return `pnpm install ${lock ? '--no-frozen-lockfile' : '--no-lockfile'}`;
    case 'yarn':
      return 'yarn install --pure-lockfile';
    case 'bun':
      return 'bun install --no-save';
  }
}

function workspaceRoot(folder: Folder): Folder {
  return folder.lineage.slice(1).find((above) => isMember(above, patternsOf(above), folder)) ?? folder;
}

function patternsOf(folder: Folder): string[] {
  const text = folder.text('pnpm-workspace.yaml');
  const declared = text
    ? attempt((): unknown => parse(text, { logLevel: 'error' }))
    : folder.json('package.json').workspaces;
  return stringsOf(tableOf(declared).packages ?? declared);
}

function managerAt(root: Folder): NodeManager {
  const declared = String(root.json('package.json').packageManager).split('@')[0];
  return (
    MANAGERS.find((manager) => manager === declared) ??
    MANAGERS.find((manager) => lockIn(root, ...LOCKS[manager])) ??
    (root.has('pnpm-workspace.yaml') ? 'pnpm' : root.has('.yarnrc.yml') ? 'yarn' : 'npm')
  );
}

function usesBerry(root: Folder, lock: Lock | undefined): boolean {
  const major = /^yarn@(\d+)/.exec(String(root.json('package.json').packageManager))?.[1];
  if (major) return Number(major) > 1;
  return root.has('.yarnrc.yml') || /^__metadata:/m.test(lock?.source.text(lock.name) ?? '');
}

function rangesOf(manifest: Table): unknown[] {
  return DEPENDENCIES.flatMap((field) => Object.values(tableOf(manifest, field)));
}

function fieldsOf(manifest: Table): unknown[] {
  return FIELDS.map((field) => manifest[field]);
}
