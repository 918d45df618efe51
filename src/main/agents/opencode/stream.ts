import * as z from 'zod';
import type { ToolKind, TryFailure } from '../../../core/run/events';
import type { StreamReader } from '../adapter';
import { type AgentEvent, warned } from '../events';
import { failureOf, type Identity, isHopeless, limited, signedOut } from '../shared/failures';
import { readJsonLine } from '../shared/json-lines';
import { subjectOf } from '../shared/tools';
import { grantFor } from './permissions';

const count = z.number().default(0);
const step = z.object({
  id: z.string(),
  cost: count,
  tokens: z.object({ input: count, output: count, reasoning: count, cache: z.object({ read: count, write: count }) }),
});
const apiError = z.object({
  name: z.string(),
  data: z
    .object({
      message: z.string().optional(),
      responseBody: z.string().optional(),
      statusCode: z.number().optional(),
      responseHeaders: z.object({ 'retry-after': z.string().optional() }).optional(),
    })
    .default({}),
});
const request = z.object({
  type: z.literal('permission.asked'),
  id: z.string(),
  permission: z.string(),
  patterns: z.array(z.string()),
});
const status = z.object({ type: z.string(), attempt: count, message: z.string().default(''), next: count });

/** Those with a dot in their name come from our plugin. */
export const openCodeEvent = z.discriminatedUnion('type', [
  z.object({ type: z.literal('step_start'), sessionID: z.string() }),
  z.object({ type: z.literal('text'), part: z.object({ text: z.string() }) }),
  z.object({
    type: z.literal('tool_use'),
    part: z.object({
      tool: z.string(),
      state: z.object({
        input: z.record(z.string(), z.unknown()).default({}),
        title: z.string().default(''),
        output: z.string().default(''),
        error: z.string().optional(),
      }),
    }),
  }),
  z.object({ type: z.literal('step_finish'), part: step, model: z.string().optional() }),
  z.object({ type: z.literal('error'), error: apiError }),
  z.object({ type: z.literal('session.status'), status, isSubagent: z.boolean() }),
  request,
  z.object({ type: z.literal('question.asked'), id: z.string() }),
  z.object({
    type: z.enum(['permission.replied', 'question.replied', 'question.rejected']),
    requestID: z.string(),
    reply: z.string().optional(),
  }),
]);

const OPENCODE: Identity = { title: 'OpenCode' };
const TOOL_KINDS: Record<string, ToolKind> = {
  read: 'read',
  glob: 'read',
  grep: 'read',
  write: 'write',
  edit: 'edit',
  apply_patch: 'edit',
  bash: 'bash',
};
/** It gives up on a server's errors by itself. */
const MOST_RETRIES = { limited: 3, crash: Infinity };
/** Longer than any pause that OpenCode picks by itself, so the provider has named it. */
const STATED_WAIT_MS = 45_000;

/** Reads `opencode run --format json`, and what our plugin adds to it. */
export class OpenCodeStream implements StreamReader {
  private readonly requests = new Map<string, z.infer<typeof request>>();

  read(line: string): AgentEvent[] {
    return readJsonLine(line, openCodeEvent, (event) => this.follow(event));
  }

  follow(event: z.infer<typeof openCodeEvent>): AgentEvent[] {
    switch (event.type) {
      case 'step_start':
        return [{ type: 'began', conversation: event.sessionID }];
      case 'text':
        return [{ type: 'said', text: event.part.text }];
      case 'tool_use': {
        const { tool: name, state } = event.part;
        return [
          { type: 'tool-started', name, subject: subjectOf(state.input) || state.title, kind: TOOL_KINDS[name] },
          { type: 'tool-ended', output: state.error ?? state.output, isError: state.error !== undefined },
        ];
      }
      case 'step_finish':
        return [usageOf(event.part, event.model)];
      case 'error':
        return [
          warned(event.error.data.message ?? event.error.name),
          { type: 'failed', failure: errorOf(event.error) },
        ];
      case 'session.status':
        if (event.status.type === 'idle' && !event.isSubagent) return [{ type: 'finished' }];
        return event.status.type === 'retry' ? retried(event.status) : [];
      case 'permission.asked':
        this.requests.set(event.id, event);
        return [];
      case 'permission.replied': {
        const asked = this.requests.get(event.requestID);
        if (!asked || event.reply !== 'reject') return [];
        const { permission, patterns } = asked;
        const permissions = patterns.map((pattern) => grantFor(permission, pattern));
        return [{ type: 'asked', wish: `${permission}: ${patterns.join('; ')}`, permissions }];
      }
      default:
        return [];
    }
  }
}

/** The stream and the plugin both tell of a step. It says 0 for any model whose price it does not know. */
function usageOf(
  { id, cost, tokens: { input, output, reasoning, cache } }: z.infer<typeof step>,
  model?: string,
): AgentEvent {
  const tokens = {
    input: input + cache.read + cache.write,
    output: output + reasoning,
    cacheRead: cache.read,
    cacheWrite: cache.write,
  };
  return { type: 'usage', request: id, model, tokens, costUsd: cost || undefined };
}

/** A retry gives the provider's message, and no status. */
function retried({ attempt, message, next }: z.infer<typeof status>): AgentEvent[] {
  const resetsAt = next - Date.now() > STATED_WAIT_MS ? next : undefined;
  const read = failureOf(OPENCODE, { message, resetsAt });
  const failure = resetsAt && read.kind === 'crash' ? limited(OPENCODE, resetsAt) : read;
  if (!isHopeless(failure, attempt, MOST_RETRIES))
    return [warned(`The model did not answer (${message}). Asking again.`)];
  return [warned(`The model did not answer (${message}).`), { type: 'failed', failure, isHopeless: true }];
}

function errorOf({ name, data }: z.infer<typeof apiError>): TryFailure {
  if (name === 'ProviderAuthError') return signedOut(OPENCODE);
  const seconds = Number(data.responseHeaders?.['retry-after']);
  const refusal = { status: data.statusCode, resetsAt: seconds ? Date.now() + seconds * 1000 : undefined };
  // The body has the provider's own name for the error.
  const inBody = failureOf(OPENCODE, { ...refusal, message: data.responseBody ?? '' });
  return inBody.kind === 'unpaid' ? inBody : failureOf(OPENCODE, { ...refusal, message: data.message ?? name });
}
