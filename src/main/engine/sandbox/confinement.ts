// The one place that says what a process of a run can get at.
import { existsSync, mkdirSync, readdirSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { isAmong, type Permit } from '../../../core/run/permits';
import { permitsOf } from '../../../core/run/sandbox';
import { inWorktree } from '../../../core/run/task';
import { inHome } from '../../agents/shared/needs';
import { attempt } from '../../system/attempt';
import type { Environment } from '../../system/environment';
import { relativeWithin } from '../../system/files';
import { commonFolderOf, gitFolderOf } from '../../system/git/refs';
import { appRoot, enginesFolder } from '../../system/paths';
import { listeningPorts } from '../../system/ports';
import type { Reach } from '../../system/sandbox/reach';
import { SecretStore } from '../../system/secret-store';
import { cachesFolder, projectCheckout, seatOf, type TaskContext } from '../../workspace/places';
import type { StepContext } from '../context';
import { maskerOf } from '../masking';
import { agentReach } from './agent-reach';
import { BlockWatch, type Bounds, isLoopback } from './blocks';
import { credentialPaths, powerfulSockets, startedLater } from './credentials';
import { cacheEnvironment, openCaches, registryHosts } from './packages';

const MOST_PROBED_PORTS = 100;

/** What a process needs besides its worktree. */
export interface Wants {
  /** For a try: whose it is. */
  agent?: string;
  writable?: string[];
  /** Its job's folder, which it reads. */
  folder?: string;
  ports?: number[];
  /** Each port that is open on this computer seems open inside too, so that a call of it is seen as it is refused. */
  probesPorts?: boolean;
}

export type ConfinedContext = TaskContext & Pick<StepContext, 'envFiles' | 'latest' | 'record'>;

export interface Confinement {
  env: Environment;
  reach: Reach;
  watch: BlockWatch;
}

export function hostsOf(permits: Permit[]): string[] {
  return permits.flatMap(({ kind, what }) => (kind === 'host' ? what : kind === 'port' ? loopback(Number(what)) : []));
}

function loopback(port: number): string[] {
  return ['localhost', '127.0.0.1', '[::1]'].map((host) => `${host}:${port}`);
}

export function confine(context: ConfinedContext, given: Environment, wants: Wants): Confinement {
  const { task, runFolder } = context;
  const state = context.latest();
  const permits = permitsOf(state);
  const permitted = (kind: Permit['kind']): string[] =>
    permits.flatMap((each) => (each.kind === kind ? each.what : []));
  const projectHome = join(runFolder, '..', '..');
  const data = join(projectHome, '..', '..');

  const agent = agentReach(wants.agent, state.settings, given);
  const withheld = Object.keys(given).filter((name) => agent.isWithheld(name) && !permitted('variable').includes(name));
  const caches = openCaches(cachesFolder(projectHome), given);
  const inherited = Object.fromEntries(Object.entries(given).filter(([name]) => !withheld.includes(name)));

  const place = inWorktree(task) ? { writable: [seatOf(context).root], guarded: [] } : inPlace(context);
  for (const path of permitted('write')) attempt(() => existsSync(path) || mkdirSync(path, { recursive: true }));
  const allowed = [...permitted('write'), ...(state.settings.sandboxWrite ?? [])];
  const isInPlace = (path: string): boolean =>
    place.writable.some((folder) => relativeWithin(folder, path) !== undefined);
  const usesSockets = permitted('sockets').length > 0;
  const readable = [...agent.reads, ...permitted('read')];
  const secrets = [
    ...credentialPaths(given, withheld),
    ...(attempt(() => new SecretStore(data).temporalKeyFiles()) ?? []),
    ...agent.hidden,
    ...(usesSockets ? powerfulSockets(given) : []),
  ];

  // Base URLs on this computer are called directly by some programs, and through the proxy by others.
  const named = [...agent.hosts, ...registryHosts(context.env)];
  const isLocal = (host: string): boolean => isLoopback(host.replace(/:\d+$/, ''));
  const localPorts = named.filter(isLocal).map((host) => Number(/:(\d+)$/.exec(host)?.[1] ?? 80));
  const ports = [...new Set([...localPorts, ...(wants.ports ?? []), ...permitted('port').map(Number)])];
  const probed = wants.probesPorts ? listeningPorts().slice(0, MOST_PROBED_PORTS) : [];

  const reach = {
    writable: real([...place.writable, caches, ...(wants.writable ?? []), ...agent.writable, ...allowed]),
    // The project may be a home folder.
    guarded: real([
      ...place.guarded,
      ...agent.guarded,
      ...[...startedLater(given), appRoot].filter((path) => isInPlace(dirname(path))),
    ]),
    hidden: real([
      ...secrets.filter((path) => !readable.includes(path)),
      join(data, 'secrets.json'),
      join(data, 'webhook.json'),
      isInPlace(data) ? data : enginesFolder(data),
    ]),
    shown:
      wants.folder && isInPlace(data) ? readdirSync(wants.folder).map((name) => join(wants.folder ?? '', name)) : [],
    hosts: [...named.filter((host) => !isLocal(host)), ...ports.flatMap(loopback), ...hostsOf(permits)],
    ports: [...new Set([...ports, ...probed])],
    keepsNetwork: agent.keepsNetwork || permitted('network').length > 0,
    usesSockets,
  };
  const project = state.spec.repository?.root ?? state.spec.project;
  const kept = [project, data, appRoot, ...secrets, ...agent.homes, ...programFolders(given), ...startedLater(given)];
  const bounds: Bounds = {
    ...reach,
    kept: [...kept, ...real(kept)],
    broad: [inHome(given), inHome(given, '.config'), '/etc', '/usr', '/var', '/tmp'],
    withheld,
    unimportant: agent.unimportant,
  };
  const watch = new BlockWatch(bounds, (block) => {
    const known = context.latest().tasks.find(({ key }) => key === task.key)?.blocks ?? [];
    if (
      !isAmong(
        known.map(({ tried, permit }) => permit ?? tried),
        block.permit ?? block.tried,
      )
    )
      context.record({ type: 'sandbox-blocked', item: task.key, block: JSON.parse(maskerOf(context).json(block)) });
  });
  return {
    env: { ...inherited, ...cacheEnvironment(caches, given, !inWorktree(task)), ...agent.env },
    reach: { ...reach, onRefusal: (refusal) => watch.refused(refusal) },
    watch,
  };
}

/** Prompts that work in the folder itself may commit there. What git would run stays as it is. */
function inPlace(context: TaskContext): Pick<Reach, 'writable' | 'guarded'> {
  const { project, repository } = context.state.spec;
  if (!repository || repository.gitDir) return { writable: [project], guarded: [] };
  const checkout = projectCheckout(context);
  const [own, common] = [gitFolderOf(checkout), commonFolderOf(checkout)];
  mkdirSync(join(common, 'hooks'), { recursive: true });
  const guarded = ['hooks', 'config', 'info', 'modules', ...(own === common ? ['worktrees'] : [])].map((name) =>
    join(common, name),
  );
  const link = own === join(repository.root, '.git') ? [] : [join(repository.root, '.git'), join(own, 'commondir')];
  return { writable: [project, common], guarded: [...guarded, ...link, join(own, 'config.worktree')] };
}

function programFolders({ PATH = '' }: Environment): string[] {
  return PATH.split(delimiter).filter((folder) => folder.startsWith('/'));
}

/** The sandbox knows a folder by its real path. For one that is not there, it would leave an empty file in its place. */
function real(paths: string[]): string[] {
  return [...new Set(paths.flatMap((path) => attempt(() => realpathSync(path)) ?? []))];
}
