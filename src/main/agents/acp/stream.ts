import type { SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk';
import * as z from 'zod';
import type { ToolKind } from '../../../core/run/events';
import type { Companion, StreamReader } from '../adapter';
import { type AgentEvent, warned } from '../events';
import { crashed, failureOf, type Identity, signedOut } from '../shared/failures';
import { readJsonLine } from '../shared/json-lines';
import { merged, subjectOfCall } from './calls';
import type { BridgeLine } from './messages';

/** The SDK has checked all that the agent sent. */
const bridgeLine = z.custom<BridgeLine>((line) => typeof Object(line).type === 'string');

const AUTH_REQUIRED = -32000;
const KINDS: Record<string, ToolKind> = {
  read: 'read',
  search: 'read',
  edit: 'edit',
  delete: 'edit',
  move: 'edit',
  execute: 'bash',
};
const STOPS: Record<string, string> = {
  max_tokens: 'its answer was too long',
  max_turn_requests: 'it made as many requests as it may in one try',
  refusal: 'the model refused to go on',
};

/** Reads what our bridge prints. */
export class AcpStream implements StreamReader {
  readonly pieces = /"sessionUpdate":"\w+_chunk"/;
  private readonly calls = new Map<string, ToolCallUpdate>();
  private readonly announced = new Set<string>();
  /** It comes in pieces, and is told once whole. */
  private message = '';
  private isResumed = false;
  private hasAsked = false;
  /** What was seen from the side is more exact than the protocol's error. */
  private hasFailed = false;

  constructor(
    private readonly identity: Identity,
    private readonly companion?: Companion,
  ) {}

  read(line: string): AgentEvent[] {
    return readJsonLine(line, bridgeLine, (event) => this.follow(event));
  }

  poll(): AgentEvent[] {
    // An agent may call the cancel that follows a question an error.
    const events = (this.companion?.poll() ?? []).filter(({ type }) => !this.hasAsked || type !== 'failed');
    this.hasFailed ||= events.some(({ type }) => type === 'failed');
    return events;
  }

  private follow(line: BridgeLine): AgentEvent[] {
    switch (line.type) {
      case 'session':
        this.isResumed = line.isResumed;
        this.companion?.began?.(line.id);
        return [{ type: 'began', conversation: line.id, title: line.title ?? this.identity.title, model: line.model }];
      case 'update':
        return this.update(line.update);
      case 'asked':
        this.hasAsked = true;
        return [...this.said(), line];
      case 'warning':
        return [warned(line.text)];
      case 'ended': {
        const { inputTokens: input, outputTokens: output = 0 } = line.usage ?? {};
        const reason = STOPS[line.stopReason];
        const events = this.said();
        // Agents differ in which requests these cover, so they are not priced.
        if (input && !this.companion) events.push({ type: 'usage', request: 'turn', tokens: { input, output } });
        if (reason) events.push({ type: 'failed', failure: crashed(this.identity, reason) });
        return [...events, { type: 'finished' }];
      }
      case 'error': {
        const { code, message } = line;
        const failure =
          code === AUTH_REQUIRED
            ? signedOut(this.identity)
            : failureOf(this.identity, { message, status: code && code > 0 ? code : undefined });
        const events = [...this.said(), warned(message), ...this.poll()];
        return (this.hasFailed || this.hasAsked) && failure.kind === 'crash'
          ? events
          : [...events, { type: 'failed', failure }];
      }
      default:
        return [];
    }
  }

  private update(update: SessionUpdate): AgentEvent[] {
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        if (update.content.type === 'text') this.message += update.content.text;
        // Line by line would scatter a message, and all at once would keep a long one from the person.
        return this.message.endsWith('\n\n') && this.message.length > 400 ? this.said() : [];
      case 'agent_thought_chunk':
        return (update.content.type === 'text' && this.companion?.thought?.(update.content.text)) || [];
      case 'tool_call':
      case 'tool_call_update':
        return [...this.said(), ...this.tool(merged(this.calls.get(update.toolCallId), update))];
      case 'usage_update':
        if (this.companion || update.cost?.currency !== 'USD' || !update.cost.amount) return [];
        return [{ type: 'total', costUsd: update.cost.amount, isCumulative: this.isResumed }];
      default:
        return [];
    }
  }

  private tool(call: ToolCallUpdate): AgentEvent[] {
    const { toolCallId: id, status } = call;
    this.calls.set(id, call);
    const parts = call.content ?? [];
    const diff = parts.find((part) => part.type === 'diff');
    const events: AgentEvent[] = [];
    // Some announce a call before they know what it is about.
    if (!this.announced.has(id) && (status !== 'pending' || call.rawInput === undefined)) {
      this.announced.add(id);
      const kind = diff && !diff.oldText ? 'write' : KINDS[call.kind ?? ''];
      events.push({ type: 'tool-started', name: call.name ?? call.kind ?? 'tool', subject: subjectOfCall(call), kind });
    }
    if (status !== 'completed' && status !== 'failed') return events;
    this.calls.delete(id);
    const texts = parts.flatMap((part) => (part.type === 'content' && 'text' in part.content ? part.content.text : []));
    const change = diff && { path: diff.path, before: diff.oldText ?? '', after: diff.newText };
    return [...events, { type: 'tool-ended', output: texts.join('\n'), isError: status === 'failed', change }];
  }

  private said(): AgentEvent[] {
    const text = this.message;
    this.message = '';
    return text ? [{ type: 'said', text }] : [];
  }
}
