// Gemini CLI's own record of a conversation.
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import { jsonIn } from '../../../core/formats/text';
import type { Environment } from '../../system/environment';
import type { TryRequest } from '../adapter';
import type { AgentEvent } from '../events';
import { settingsText } from '../shared/cli-readiness';
import { GrowingLogs, logsIn } from '../shared/growing-logs';
import { readJsonLine } from '../shared/json-lines';

type Place = Pick<TryRequest, 'env' | 'cwd' | 'resume'>;

const count = z.number().default(0);
const answer = z.object({
  type: z.literal('gemini'),
  id: z.string(),
  timestamp: z.string(),
  model: z.string().optional(),
  tokens: z.object({ input: count, output: count, cached: count, thoughts: count, tool: count }),
});
const registry = z.object({ projects: z.record(z.string(), z.string()) });

export function geminiHome(env: Environment): string {
  return join(env.GEMINI_CLI_HOME || env.HOME || homedir(), '.gemini');
}

/** Undefined until Gemini CLI has first run in this folder. */
function chatsFolder({ env, cwd }: Place): string | undefined {
  const { projects = {} } = registry.safeParse(jsonIn(settingsText(geminiHome(env), 'projects.json'))).data ?? {};
  const name = projects[cwd] ?? projects[cwd.toLowerCase()];
  return name && join(geminiHome(env), 'tmp', name, 'chats');
}

function chatsOf(folder: string | undefined, id: string): string[] {
  return folder ? logsIn(folder).filter((path) => path.endsWith(`-${id.slice(0, 8)}.jsonl`)) : [];
}

/** For `--session-file`: the conversation that is resumed, if any, and then this message. */
export function chatEndingIn(place: Place, text: string): string {
  const timestamp = new Date().toISOString();
  const earlier = place.resume && chatsOf(chatsFolder(place), place.resume).at(-1);
  const head = { sessionId: randomUUID(), projectHash: 'imported', startTime: timestamp, lastUpdated: timestamp };
  const message = { id: randomUUID(), timestamp, type: 'user', content: [{ text }] };
  return `${earlier ? readFileSync(earlier, 'utf8').trimEnd() : JSON.stringify(head)}\n${JSON.stringify(message)}\n`;
}

/** Only its chat files tell what each request has used. Subagents have theirs in a folder beside them. */
export class ChatLog {
  private readonly logs = new GrowingLogs();
  private readonly began = new Date().toISOString();
  private folder?: string;
  private own: string[] = [];

  constructor(
    private readonly place: Place,
    public id?: string,
  ) {}

  poll(): AgentEvent[] {
    this.folder ??= chatsFolder(this.place);
    const { folder } = this;
    if (!folder || !this.id) return [];
    if (this.own.length === 0 || this.place.resume) this.own = chatsOf(folder, this.id);
    return this.logs.linesIn([...this.own, ...logsIn(join(folder, this.id))]).flatMap((line) =>
      readJsonLine(line, answer, ({ id, timestamp, model, tokens: { input, output, cached, thoughts, tool } }) => {
        const tokens = { input: input + tool, output: output + thoughts, cacheRead: cached };
        return timestamp < this.began ? [] : [{ type: 'usage', request: id, model, tokens }];
      }),
    );
  }
}
