import type { ToolKind } from '../../../core/run/events';
import type { Call } from '../shared/allowance';
import { subjectOf } from '../shared/tools';

export const TOOL_KINDS: Record<string, ToolKind> = {
  Read: 'read',
  Glob: 'read',
  Grep: 'read',
  Write: 'write',
  Edit: 'edit',
  NotebookEdit: 'edit',
  Bash: 'bash',
};

/** A call for which Claude Code wants permission. Even one that only reads is then the person's to allow. */
export function callOf(tool: string, input: Record<string, unknown>): Call {
  const kind = TOOL_KINDS[tool];
  const subject = subjectOf(input) || JSON.stringify(input);
  if (kind === 'bash') return { tool, subject, kind: 'shell' };
  return { tool, subject, kind: kind === 'write' || kind === 'edit' ? 'edit' : 'other' };
}
