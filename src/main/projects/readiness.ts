import { existsSync } from 'node:fs';
import which from 'which';
import type { Readiness } from '../../core/api/models';
import { Problem } from '../../core/problem';
import { ADAPTERS, isInstalled } from '../agents/registry';
import type { Environment } from '../system/environment';
import { gitVersion } from '../system/git/inspect';
import { isSwitchedOff, sandboxLack } from '../system/sandbox/availability';
import { packageInstaller } from '../system/system-packages';
import { chosenPrograms } from './programs';

type Probe = (env: Environment) => Promise<Readiness>;

const PROBES = new Map<string, Probe>([
  ['git', gitReadiness],
  ['sandbox', sandboxReadiness],
  ...Object.entries(ADAPTERS).flatMap(([kind, { readiness }]): [string, Probe][] =>
    readiness ? [[kind, readiness]] : [],
  ),
]);

const GIT_INSTALLERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'xcode-select --install',
  win32: 'winget install --id Git.Git -e --source winget',
};

/** Git, the sandbox and each agent: ready, or what would mend it. */
export function checkReadiness(home: string, env: Environment): Promise<Readiness[]> {
  return Promise.all([...PROBES.keys()].map((tool) => readinessOf(home, tool, env)));
}

export async function readinessOf(home: string, tool: string, env: Environment): Promise<Readiness> {
  const probe = PROBES.get(tool);
  if (!probe) throw new Problem(`There is nothing to set up for "${tool}".`, 'not-found');
  const found = await probe(env);
  const chosen = chosenPrograms(home)[tool];
  if (chosen && (found.status === 'missing' || !existsSync(chosen))) {
    const detail = 'The program that you chose is gone, or no longer starts.';
    return { ...found, chosen, status: 'missing', detail, remedy: undefined };
  }
  const lacksNpm =
    found.remedy?.command?.startsWith('npm ') && !(await which('npm', { path: env.PATH, nothrow: true }));
  return { ...found, chosen, lacksNpm: lacksNpm || undefined };
}

/** The agent with which a new project can best begin, if any is installed. */
export async function likeliestAgent(env: Environment): Promise<string | undefined> {
  const installed = Object.entries(ADAPTERS).filter(([kind, { requires }]) => requires && isInstalled(kind, env));
  if (installed.length > 1)
    for (const [kind, { readiness }] of installed) if ((await readiness?.(env))?.status === 'ready') return kind;
  return installed[0]?.[0];
}

async function sandboxReadiness(env: Environment): Promise<Readiness> {
  const card = { id: 'sandbox', title: 'Sandbox' };
  const lack = isSwitchedOff(env) ? 'It is switched off by the variable RALPH_STUDIO_SANDBOX.' : await sandboxLack(env);
  if (!lack) return { ...card, status: 'ready', detail: 'Agents can work unasked, and write only where they work.' };
  const installer = lack.includes('package manager') && packageInstaller('bubblewrap socat', env);
  return {
    ...card,
    status: 'unavailable',
    detail: `${lack} Without it, agents ask before they run a command.`,
    remedy: installer
      ? { action: 'install', url: 'https://github.com/containers/bubblewrap', command: installer }
      : undefined,
  };
}

async function gitReadiness(env: Environment): Promise<Readiness> {
  const card = { id: 'git', title: 'Git' };
  const version = await gitVersion(env);
  if (version) return { ...card, status: 'ready', detail: version.replace('git version', 'Version') };
  return {
    ...card,
    status: 'missing',
    detail: 'Without it, work is not committed and cannot be undone.',
    remedy: {
      action: 'install',
      url: 'https://git-scm.com/downloads',
      command: GIT_INSTALLERS[process.platform] ?? packageInstaller('git', env),
    },
  };
}
