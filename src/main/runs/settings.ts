import { basename, delimiter, resolve } from 'node:path';
import type { ProjectSettings } from '../../core/api/models';
import { goesToWorkers } from '../../core/fleet/placement';
import type { Check } from '../../core/flow/checks';
import { type Flow, needsWorktree } from '../../core/flow/flow';
import { usesWorkspace } from '../../core/flow/workspace';
import { Problem } from '../../core/problem';
import { chainsOf } from '../../core/run/chain';
import type { RunSettings, RunSpec } from '../../core/run/spec';
import { overridingKeysOf } from '../agents/billing';
import { absenceOf, lackOfCommand } from '../agents/registry';
import { requireFleet } from '../fleet/require';
import { applyCheckSettings, readSettings } from '../projects/project';
import { readTaskConfig } from '../projects/task-config';
import { detectTools } from '../projects/tools';
import type { Environment } from '../system/environment';
import { inside } from '../system/files';
import { isSwitchedOff, sandboxLack } from '../system/sandbox/availability';

const TRY_BUDGET_USD = 5;

const BASE = {
  maxRetries: 3,
  retryDelayMs: 1000,
  backoffMultiplier: 2,
  maxBackoffMs: 5 * 60_000,
  context: '',
  allowedCommands: [],
};

/** For working out settings or a prompt where no run is started. */
export function bareSpec(project: string, flow: Flow, detectedChecks: Check[] = []): RunSpec {
  return { id: '', project, title: '', flow, branch: '', notices: [], detectedChecks, overrides: {} };
}

/** Later wins: our defaults, the project's Settings, what its own files state, the kind of run's presets, the flags. */
export function settingsFor(home: string, spec: RunSpec): RunSettings {
  const own = readSettings(home, spec.project);
  const checks = applyCheckSettings(spec.detectedChecks, own);
  return {
    ...BASE,
    agents: own.agents,
    // A chain that was given as a flag is for every role.
    roles: spec.overrides.agents ? {} : { ...own.roles, ...spec.flow.roles },
    agentCommand: own.agentCommand,
    commandAgents: own.commandAgents,
    acpAgents: own.acpAgents,
    turnBudgetUsd: tryBudgetOf(spec.flow, own),
    runBudgetUsd: own.runBudgetUsd,
    billing: own.billing,
    checks,
    tools: own.tools ?? detectTools(spec.project, spec.overrides.checks ?? checks),
    junit: own.junit || undefined,
    allowAll: own.allowAll,
    sandbox: own.sandbox ? 'on' : 'off',
    permits: own.permits,
    idleTimeoutMs: own.idleTimeoutMs,
    timeoutMs: own.timeoutMs,
    deliver: own.deliver,
    mergesPull: own.mergesPull,
    mendRounds: own.mendRounds,
    ...(own.workers && { workers: own.workers }),
    ...(own.workersRemote && { workersRemote: own.workersRemote }),
    ...fromTaskConfig(spec),
    ...spec.presets,
    // Here a preset is only the default of its kind of run.
    ...(own.pullPer && { pullPer: own.pullPer }),
    ...spec.overrides,
    ...(spec.overrides.workers === 'off' && { workers: undefined }),
    ...(!spec.repository && { deliver: 'in-place' }),
  };
}

/** A flow's file can lower our default, but never raise it, and a budget that the person has set stands. */
export function tryBudgetOf(flow: Flow, { turnBudgetUsd }: ProjectSettings): number {
  return turnBudgetUsd ?? Math.min(TRY_BUDGET_USD, flow.turnBudgetUsd ?? Infinity);
}

/** How a worktree is set up holds for every run. The rest of `.ralph/config.yaml` is for those that work through tasks. */
function fromTaskConfig({ project, flow, repository }: RunSpec): Partial<RunSettings> {
  if (!usesWorkspace(flow, 'worktree')) return {};
  const { maxRetries, retryDelayMs, timeoutMs, projectContext, setupCommand, copyFiles } = readTaskConfig(project);
  for (const path of copyFiles ?? []) inside(repository?.root ?? project, `${repository?.prefix ?? ''}${path}`);
  const hasTasks = flow.loops.some((loop) => loop.taskFile || needsWorktree(loop));
  return {
    setupCommand,
    copyFiles,
    ...(hasTasks && { maxRetries, retryDelayMs, context: projectContext, ...(timeoutMs && { timeoutMs }) }),
  };
}

/**
 * The settings, with what this computer says about their agents. Refuses, before anything is recorded or spent, a
 * chain in which no agent could start.
 */
export async function requireAgents(home: string, spec: RunSpec, env: Environment): Promise<RunSettings> {
  const settings = settingsFor(home, spec);
  const chains = chainsOf(spec.flow, settings);
  const isSent = goesToWorkers(spec.flow, settings);
  for (const chain of chains) {
    const absences = chain.map((agent) => (isSent ? lackOfCommand(agent, settings) : absenceOf(agent, settings, env)));
    if (absences.every(Boolean)) throw new Problem(absences.join('\n'));
  }
  if (isSent) await requireFleet(home, { spec, settings }, env);
  const [sandboxed, overridingKeys] = await Promise.all([
    withSandbox(home, spec, env),
    overridingKeysOf(isSent ? [] : chains.flat(), env),
  ]);
  return { ...sandboxed, overridingKeys };
}

/** The settings, with what this computer says about the sandbox. */
export async function withSandbox(home: string, spec: RunSpec, env: Environment): Promise<RunSettings> {
  const settings = settingsFor(home, spec);
  if (settings.sandbox !== 'on' || isSwitchedOff(env)) return { ...settings, sandbox: 'off' };
  const listed = env.RALPH_STUDIO_SANDBOX_WRITE?.split(delimiter).filter(Boolean) ?? [];
  const sandboxWrite = [...(settings.sandboxWrite ?? []), ...listed.map((path) => resolve(path))];
  const isInPlace = settings.deliver === 'in-place' || usesWorkspace(spec.flow, 'folder');
  const lack = await sandboxLack(env, [home, isInPlace ? spec.project : basename(spec.repository?.root ?? '')]);
  return lack ? { ...settings, sandbox: 'lacking', sandboxLack: lack } : { ...settings, sandboxWrite };
}

export function requireNoGuards(flow: Flow, advice: string): void {
  const guarded = flow.loops.find((loop) => needsWorktree({ ...loop, scratch: false }));
  if (guarded)
    throw new Problem(
      `The rules of the loop "${guarded.name}" are enforced with git, in a copy of the project. ${advice}`,
    );
}
