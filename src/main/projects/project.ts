import { createHash } from 'node:crypto';
import { accessSync, constants, readdirSync, realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import {
  type Project,
  type ProjectRef,
  type ProjectSettings,
  permitSchema,
  projectSettingsSchema,
} from '../../core/api/models';
import { CHECK_NAMES, type Check } from '../../core/flow/checks';
import { Problem } from '../../core/problem';
import { type Permit, together } from '../../core/run/permits';
import type { Repository } from '../../core/run/spec';
import { isInstalled } from '../agents/registry';
import type { Environment } from '../system/environment';
import { causeOf } from '../system/files';
import { inspectRepository } from '../system/git/inspect';
import { readStored, writeStored } from '../system/stored';
import { detectChecks } from './checks';
import { offerChecks } from './checks/offers';
import { SAMPLE_TASK } from './sample';
import { detectTools } from './tools';

/** The folder's real path, once it is known to be one that can be worked in. */
export function locateProject(path: string): string {
  try {
    readdirSync(path);
    accessSync(path, constants.W_OK);
    return realpathSync(path);
  } catch (error) {
    throw new Problem(`Cannot open ${path}: ${causeOf(error)}.`);
  }
}

/** Where a project's settings and runs are kept. `project` is a real path. */
export function projectHome(home: string, project: string): string {
  return join(home, 'projects', createHash('sha256').update(project).digest('hex').slice(0, 16));
}

export function readSettings(home: string, project: string): ProjectSettings {
  return readStored(join(projectHome(home, project), 'settings.json'), projectSettingsSchema);
}

export function saveSettings(home: string, project: string, settings: ProjectSettings): void {
  writeStored(join(projectHome(home, project), 'settings.json'), settings);
}

export function addPermits(home: string, project: string, permits: Permit[]): void {
  const settings = readSettings(home, project);
  // What a process was blocked from is its own word, and may be anything.
  const valid = permits.filter((permit) => permitSchema.safeParse(permit).success);
  saveSettings(home, project, { ...settings, permits: together(settings.permits, valid) });
}

export function applyCheckSettings(detected: Check[], settings: ProjectSettings): Check[] {
  const named = CHECK_NAMES.flatMap((name): Check[] => {
    const command = (settings.checks[name] ?? detected.find((check) => check.name === name)?.command)?.trim();
    return command ? [{ name, command }] : [];
  });
  const added = [...new Set(settings.extraChecks.map((command) => command.trim()))].filter(
    (command) => command && !named.some((check) => check.command === command),
  );
  return [...named, ...added.map((command): Check => ({ name: 'other', command }))];
}

export async function readProject(
  home: string,
  path: string,
  env: Environment,
): Promise<Project & { repository?: Repository }> {
  const project = locateProject(path);
  const settings = readSettings(home, project);
  const detected = detectChecks(project);
  const checks = applyCheckSettings(detected.checks, settings);
  // One that the person has switched off is not offered to them again.
  const offered = offerChecks(project, [...detected.checks, ...checks]);
  const { repository, notices, lack, obstacle } = await inspectRepository({ cwd: project, env });
  return {
    ...refTo(project),
    settings,
    detectedChecks: detected.checks,
    checks,
    offeredChecks: offered.offers,
    detectedTools: detectTools(project, checks),
    repository,
    branch: repository?.branch,
    notices: [...notices, ...detected.notices, ...offered.notices],
    lack,
    lacksAgent: !settings.workers && !settings.agents.some((agent) => isInstalled(agent, env)),
    obstacle,
    suggestedTask: settings.agents[0] === 'scripted' ? SAMPLE_TASK : undefined,
  };
}

export function refTo(path: string): ProjectRef {
  return { path, name: basename(path) || path };
}
