import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import * as z from 'zod';
import type { Environment } from '../../system/environment';
import type { TryRequest } from '../adapter';
import type { AgentEvent, Tokens } from '../events';
import type { Identity } from '../shared/failures';
import { GrowingLogs, logsIn } from '../shared/growing-logs';
import { readJsonLine } from '../shared/json-lines';

export const CODEX: Identity = { title: 'Codex' };

export const tokenUsage = z
  .object({ input_tokens: z.number(), output_tokens: z.number(), cached_input_tokens: z.number().optional() })
  .transform(
    (usage): Tokens => ({
      input: usage.input_tokens,
      output: usage.output_tokens,
      cacheRead: usage.cached_input_tokens,
    }),
  );

const usageLine = z.object({
  type: z.literal('token_usage_record'),
  payload: z.object({ session_id: z.string(), response_id: z.string(), model: z.string(), usage: tokenUsage }),
});

/** How often to look for the logs of new subagents. */
const SEARCH_MS = 500;

export function codexHome(env: Environment): string {
  return env.CODEX_HOME || join(env.HOME ?? homedir(), '.codex');
}

/** Codex tells what each request has used only in its log of the thread. Each subagent has a log of its own. */
export class ThreadLog {
  /** Its id, or the beginning of it. */
  thread?: string;
  private readonly folder: string;
  private readonly resumed: string[];
  private readonly older: Set<string>;
  private readonly logs: GrowingLogs;
  private found: { at: number; paths: string[] } = { at: 0, paths: [] };

  constructor({ env, resume }: Pick<TryRequest, 'env' | 'resume'>) {
    this.folder = join(codexHome(env), 'sessions');
    this.resumed = resume ? logsIn(this.folder, true).filter((path) => basename(path).includes(resume)) : [];
    this.older = new Set(this.today());
    this.logs = new GrowingLogs(this.resumed);
  }

  /** `follow` is given the thread's own new lines. */
  poll(follow: (line: string) => AgentEvent[] = () => []): AgentEvent[] {
    const { thread } = this;
    if (!thread) return [];
    const isOwn = (path: string): boolean => basename(path).includes(thread);
    if (!this.found.paths.some(isOwn) || Date.now() - this.found.at > SEARCH_MS) {
      const fresh = this.today().filter((path) => !this.older.has(path));
      this.found = { at: Date.now(), paths: [...new Set([...this.resumed, ...this.found.paths, ...fresh])] };
    }
    return this.found.paths.flatMap((path) =>
      this.logs.linesIn([path]).flatMap((line) => {
        if (!line.includes('"token_usage_record"')) return isOwn(path) ? follow(line) : [];
        return readJsonLine(line, usageLine, ({ payload: { session_id, response_id, model, usage } }) =>
          session_id.startsWith(thread) ? [{ type: 'usage', request: response_id, model, tokens: usage }] : [],
        );
      }),
    );
  }

  private today(): string[] {
    const now = new Date();
    const parts = [now.getFullYear(), now.getMonth() + 1, now.getDate()].map((part) => String(part).padStart(2, '0'));
    return logsIn(join(this.folder, ...parts));
  }
}
