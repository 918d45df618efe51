import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import type { Call } from '../shared/allowance';
import { subjectOf } from '../shared/tools';

/** A tool call is told in parts, each with only what has changed. */
export function merged(earlier: ToolCallUpdate | undefined, update: ToolCallUpdate): ToolCallUpdate {
  const told = Object.entries(update).filter(([, value]) => value !== null && value !== undefined);
  return { ...earlier, ...Object.fromEntries(told), toolCallId: update.toolCallId };
}

function pathsOf({ locations, content }: ToolCallUpdate): string[] {
  const changed = (content ?? []).flatMap((part) => (part.type === 'diff' ? part.path : []));
  return [...new Set([...(locations ?? []).map(({ path }) => path), ...changed])];
}

/** Its command, file or address. */
export function subjectOfCall(call: ToolCallUpdate): string {
  const input = Object(call.rawInput);
  if (call.kind === 'execute' && Array.isArray(input.command)) return input.command.join(' ');
  return subjectOf(input) || (call.kind !== 'execute' && pathsOf(call)[0]) || call.title || '';
}

/** What has to be allowed for it to go ahead: one thing for each file that it changes. */
export function callsOf(call: ToolCallUpdate): Call[] {
  const kind = call.kind ?? 'other';
  const paths = pathsOf(call);
  if (kind === 'execute') return [{ tool: 'the shell', kind: 'shell', subject: subjectOfCall(call) }];
  if (['edit', 'delete', 'move'].includes(kind) && paths.length)
    return paths.map((subject) => ({ tool: kind, kind: 'edit', subject }));
  const tool = call.name ?? (kind === 'other' ? 'a tool' : kind);
  const isLooking = ['read', 'search', 'think'].includes(kind);
  // Of a tool that we do not know, all that it was given is shown, and only that is allowed.
  const subject =
    kind === 'other' && call.rawInput ? `${call.title ?? ''} ${JSON.stringify(call.rawInput)}` : subjectOfCall(call);
  return [{ tool, kind: isLooking ? 'read' : 'other', subject: subject.trim() }];
}
