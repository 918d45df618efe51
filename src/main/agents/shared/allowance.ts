// What a try may do without asking. Our code inside an agent, or beside it, judges each call by this.
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import type { AgentCommand, TryRequest } from '../adapter';
import type { AgentEvent } from '../events';
import { commandsIn, isPlain } from './shell-line';

const ALLOWANCE_VARIABLE = 'RALPH_ALLOWANCE';

export interface Allowance extends Pick<TryRequest, 'cwd' | 'commands' | 'granted' | 'refused' | 'resultFolder'> {
  allowAll: boolean;
  budgetUsd?: number;
}

/** A use of a tool. Its subject is the command, the file, or whatever else it is about. */
export interface Call {
  tool: string;
  kind: 'shell' | 'edit' | 'read' | 'other';
  subject: string;
}

/** A model looks around through the shell, and would otherwise be stopped at its first step. */
const LOOKING = /^(ls|pwd|cat|head|tail|wc|grep|rg|find|git (status|diff|log|show|ls-files))( |$)/;
const MORE_THAN_LOOKING = /\s-(exec|ok|delete|fprint|fls|-output|-pre|-hostname-bin)/;
/** Agents give these beginnings a meaning of their own. */
const EXPANDED_PATH = /^(~|@|file:)/;

/** The command, with what `readAllowance` needs in its processes. */
export function withAllowance(request: TryRequest, command: AgentCommand): AgentCommand {
  const { settings, cwd, commands, granted, refused, resultFolder, budgetUsd, folder } = request;
  const allowance: Allowance = {
    allowAll: settings.allowAll,
    cwd,
    commands,
    granted,
    refused,
    resultFolder,
    budgetUsd,
  };
  const path = join(folder, 'allowance.json');
  return {
    ...command,
    env: { ...command.env, [ALLOWANCE_VARIABLE]: path },
    files: { ...command.files, [path]: JSON.stringify(allowance) },
  };
}

export function readAllowance(): Allowance {
  return JSON.parse(readFileSync(process.env[ALLOWANCE_VARIABLE] ?? '', 'utf8'));
}

/** It names this very call and no other. All agents write it alike, so that a grant holds along a chain. */
export function permissionFor({ tool, kind, subject }: Call, cwd: string): string {
  if (kind === 'shell') return `Bash(${subject})`;
  // The next try may work in another copy of the project.
  return kind === 'edit' ? `Edit(${resolve(cwd, subject).replace(cwd + sep, () => './')})` : `${tool}(${subject})`;
}

export function askedFor(call: Call, cwd: string): Extract<AgentEvent, { type: 'asked' }> {
  return { type: 'asked', wish: wishOf(call, cwd), permissions: [permissionFor(call, cwd)] };
}

export function wishOf({ tool, kind, subject }: Call, cwd: string): string {
  return [tool, kind === 'edit' ? subject.replace(cwd + sep, '') : subject].filter(Boolean).join(': ');
}

export function isGranted(call: Call, { allowAll, granted, cwd }: Allowance): boolean {
  return allowAll || granted.includes(permissionFor(call, cwd));
}

/** For an agent with no permissions of its own: it may read, edit the project, and run the project's commands. */
export function isAllowed(call: Call, allowance: Allowance): boolean {
  const { kind, subject } = call;
  const { cwd, commands, resultFolder } = allowance;
  if (kind === 'read' || isGranted(call, allowance)) return true;
  if (kind === 'shell') return subject !== '' && mayRun(subject, cwd, commands);
  if (kind !== 'edit' || EXPANDED_PATH.test(subject)) return false;
  const path = realPath(resolve(cwd, subject)) + sep;
  const below = [cwd, resultFolder].map((folder) => realPath(folder) + sep).find((folder) => path.startsWith(folder));
  // Git runs what it finds in there.
  return below !== undefined && !path.slice(below.length).toLowerCase().split(sep).includes('.git');
}

function mayRun(line: string, cwd: string, checks: string[]): boolean {
  if (checks.includes(line)) return true;
  const known = checks.flatMap(commandsIn);
  const stays = ['', '"', "'"].map((quote) => `cd ${quote}${cwd}${quote}`);
  return commandsIn(line).every((command) => {
    if (known.includes(command)) return true;
    const isLooking = LOOKING.test(command) && !MORE_THAN_LOOKING.test(command.replace(/['"\\]/g, ''));
    return (
      isPlain(command) &&
      (isLooking || stays.includes(command) || known.some((check) => command.startsWith(`${check} `)))
    );
  });
}

/** With its links followed, although its end may not exist yet. */
function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPath(dirname(path)), basename(path));
}
