// Which commands the person has seen. Kept outside the project, so that a folder cannot come with its own approval.
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import * as z from 'zod';
import { commandsOf } from '../../core/flow/commands';
import type { Flow } from '../../core/flow/flow';
import { usesWorkspace } from '../../core/flow/workspace';
import { detectChecks } from '../projects/checks';
import { projectHome, readSettings } from '../projects/project';
import { bareSpec, settingsFor } from '../runs/settings';
import { readStored, writeStored } from '../system/stored';
import { detectSetup } from '../workspace/setup';

const approvalsSchema = z.object({ flows: z.array(z.tuple([z.string(), z.array(z.string())])).default([]) });

export function reviewCommands(home: string, project: string, flow: Flow): { commands: string[]; approved: boolean } {
  const { checks, setupCommand } = settingsFor(home, bareSpec(project, flow, detectChecks(project).checks));
  const isSetUp = readSettings(home, project).deliver !== 'in-place' && usesWorkspace(flow, 'worktree');
  const setup = isSetUp ? detectSetup({ root: project, prefix: '', original: project }, {}, setupCommand).command : '';
  const commands = [...new Set([setup, ...commandsOf(flow, checks)].filter(Boolean))];
  const seen = readApprovals(home, project).get(flow.name) ?? [];
  return { commands, approved: commands.every((command) => seen.includes(digestOf(command))) };
}

export function approveCommands(home: string, project: string, flow: string, commands: string[]): void {
  const approvals = readApprovals(home, project).set(flow, commands.map(digestOf));
  writeStored(approvalsPath(home, project), { flows: [...approvals].filter(([, seen]) => seen.length) });
}

function approvalsPath(home: string, project: string): string {
  return join(projectHome(home, project), 'approvals.json');
}

function readApprovals(home: string, project: string): Map<string, string[]> {
  return new Map(readStored(approvalsPath(home, project), approvalsSchema).flows);
}

function digestOf(command: string): string {
  return createHash('sha256').update(command).digest('hex');
}
