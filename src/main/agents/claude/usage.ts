// What Claude Code has used, as its stream and its transcripts tell it.
import * as z from 'zod';
import type { AgentEvent, Tokens } from '../events';
import { readJsonLine } from '../shared/json-lines';

const count = z.number().catch(0);
export const modelUsage = z
  .record(
    z.string(),
    z.object({
      inputTokens: count,
      outputTokens: count,
      cacheReadInputTokens: count,
      cacheCreationInputTokens: count,
    }),
  )
  .default({});

export const billedMessage = z.object({
  id: z.string(),
  model: z.string(),
  usage: z.object({
    input_tokens: count,
    output_tokens: count,
    cache_read_input_tokens: count,
    cache_creation_input_tokens: count,
  }),
});

const transcriptLine = z.discriminatedUnion('type', [
  z.object({ type: z.literal('assistant'), message: billedMessage }),
  z.object({ type: z.literal('cost-state'), totalCostUSD: z.number(), modelUsage }),
]);

export function usageOf({ id, model, usage }: z.infer<typeof billedMessage>): Extract<AgentEvent, { type: 'usage' }> {
  const { cache_read_input_tokens: cacheRead, cache_creation_input_tokens: cacheWrite } = usage;
  const input = usage.input_tokens + cacheRead + cacheWrite;
  return { type: 'usage', request: id, model, tokens: { input, output: usage.output_tokens, cacheRead, cacheWrite } };
}

export function totalOf(costUsd: number | undefined, models: z.infer<typeof modelUsage>): AgentEvent {
  const tokens: Tokens = { input: 0, output: 0 };
  for (const each of Object.values(models)) {
    tokens.input += each.inputTokens + each.cacheReadInputTokens + each.cacheCreationInputTokens;
    tokens.output += each.outputTokens;
  }
  return { type: 'total', tokens, costUsd, isCumulative: true };
}

/** A transcript has each answer's tokens and, once Claude Code has exited, its own figure for the whole. */
export function usageIn(lines: string[]): AgentEvent[] {
  return lines.flatMap((line) =>
    readJsonLine(line, transcriptLine, (entry) => [
      entry.type === 'assistant' ? usageOf(entry.message) : totalOf(entry.totalCostUSD, entry.modelUsage),
    ]),
  );
}
