import { realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import which from 'which';
import type { Readiness } from '../../../core/api/models';
import { AGENT_KINDS, type AgentKind } from '../../../core/run/agents';
import { textIfAny } from '../../system/attempt';
import type { Environment } from '../../system/environment';
import { packageAbove } from '../../system/paths';
import { outputOf, startable } from '../../system/program';
import type { Adapter } from '../adapter';
import { type Installer, installCommand } from './installer';

const PATIENCE_MS = 15_000;

/** Runs the CLI with these arguments. Gives what it printed, or undefined if it failed. */
export type Ask = (...args: string[]) => Promise<string | undefined>;

interface Cli {
  /** Also the name of its program. */
  kind: AgentKind;
  install: Installer;
  signIn: { url: string; command: string; hint?: string };
  /** In place of a sign-in command that needs a browser on the same computer. */
  signInOverSsh?: string;
  /** In place of `--version`. It is given the path of the program. */
  version?(program: string, env: Environment): string | undefined;
  /** It makes no request to a model, because the first screen waits for it. */
  isSignedIn(ask: Ask, env: Environment): Promise<boolean> | boolean;
}

/** The part of an adapter that says whether its CLI is installed and signed in. */
export function installedCli(cli: Cli): Required<Pick<Adapter, 'requires' | 'signInCommand' | 'readiness'>> {
  const advice = `${AGENT_KINDS[cli.kind].title} is not installed, or cannot be found. Install it from ${cli.install.url}, or choose another agent.`;
  return {
    requires: { program: cli.kind, advice },
    signInCommand: cli.signIn.command,
    readiness: (env) => readinessOf(cli, env),
  };
}

export function asking(kind: AgentKind, env: Environment): Ask {
  return (...args) =>
    outputOf({ program: kind, args, env }, { cwd: tmpdir(), timeout: PATIENCE_MS }).catch(() => undefined);
}

/** The version of the npm package that holds this program. */
export function packageVersion(program: string, env: Environment): string | undefined {
  try {
    // On Windows the program is a .cmd file outside the package, and the script comes last in what that starts.
    const file = startable({ program, args: [], env }).args.at(-1) ?? program;
    return (
      /"version":\s*"(.*?)"/.exec(settingsText(packageAbove(dirname(realpathSync(file))), 'package.json'))?.[1] ?? ''
    );
  } catch {
    return undefined;
  }
}

/** One of an agent's own files. Empty if it cannot be read, which is the agent's to complain about. */
export function settingsText(folder: string, name: string): string {
  return textIfAny(join(folder, name)) ?? '';
}

async function readinessOf(cli: Cli, env: Environment): Promise<Readiness> {
  const { kind, install, signIn, isSignedIn } = cli;
  const program = await which(kind, { path: env.PATH, nothrow: true });
  const ask = asking(kind, env);
  const [version, hasAccount] = program
    ? await Promise.all([cli.version?.(program, env) ?? ask('--version'), isSignedIn(ask, env)])
    : [];
  const card = { id: kind, title: AGENT_KINDS[kind].title };
  if (version === undefined) {
    const remedy = { action: 'install' as const, url: install.url, command: installCommand(install, env) };
    const detail = program
      ? 'It was found, but does not start. Installing it again may mend that.'
      : 'It was not found on this computer.';
    return { ...card, status: 'missing', detail, remedy };
  }
  // Also for one that looks ready: only a run finds out that a sign-in has expired.
  const command = (env.SSH_CONNECTION && cli.signInOverSsh) || signIn.command;
  const remedy = { action: 'sign-in' as const, ...signIn, command };
  if (!hasAccount) {
    return { ...card, status: 'signed-out', detail: 'It is installed, but has no account yet.', remedy };
  }
  return { ...card, status: 'ready', detail: `Version ${/\d+(\.\d+)+/.exec(version)?.[0] ?? 'unknown'}`, remedy };
}
