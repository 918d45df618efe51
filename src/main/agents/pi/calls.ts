import type { ToolKind } from '../../../core/run/events';
import type { Call } from '../shared/allowance';
import { subjectOf } from '../shared/tools';

/** The whole result of a call that was not allowed. */
export const REFUSAL =
  'Not allowed without asking the person. You may read, edit files in the project, and run its checks.';

export const TOOL_KINDS: Record<string, ToolKind> = {
  read: 'read',
  grep: 'read',
  find: 'read',
  ls: 'read',
  write: 'write',
  edit: 'edit',
  bash: 'bash',
};
const CALL_KINDS = { read: 'read', write: 'edit', edit: 'edit', bash: 'shell', other: 'other' } as const;

export function callOf(tool: string, input: Record<string, unknown>): Call {
  const kind = CALL_KINDS[TOOL_KINDS[tool] ?? 'other'];
  return { tool, kind, subject: kind === 'edit' ? String(input.path) : subjectOf(input) || JSON.stringify(input) };
}
