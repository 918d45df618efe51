// The client's side of the Agent Client Protocol, for one try. It is a process of its own, so that the agent is
// started, limited and ended like any other. The prompt is its standard input, and it prints what happens.
import { spawn } from 'node:child_process';
import { existsSync, readFileSync, watchFile } from 'node:fs';
import { Readable, Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import * as acp from '@agentclientprotocol/sdk';
import { messageOf } from '../../../core/problem';
import { askedFor, isAllowed, permissionFor, readAllowance } from '../shared/allowance';
import { callsOf, merged } from './calls';
import type { BridgeLine, Brief } from './messages';

const LAST_WORDS = 2000;
/** How long an agent has to wind up after a cancel. */
const PATIENCE_MS = 5000;

const brief: Brief = JSON.parse(readFileSync(process.argv[2] ?? '', 'utf8'));
const allowance = readAllowance();
const prompt = await text(process.stdin);
const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env;
const { session } = acp.methods.agent;
const calls = new Map<string, acp.ToolCallUpdate>();
/** While a conversation is loaded, the agent tells all of it again. */
let isPrompting = false;
let cancel = (): void => process.exit(1);
let lastWords = '';

function tell(line: BridgeLine): void {
  process.stdout.write(`${JSON.stringify(line)}\n`);
}

function follow({ update }: acp.SessionNotification): void {
  if (!isPrompting) return;
  if (update.sessionUpdate === 'tool_call' || update.sessionUpdate === 'tool_call_update')
    calls.set(update.toolCallId, merged(calls.get(update.toolCallId), update));
  tell({ type: 'update', update });
}

/** What the try is not allowed ends it, and becomes a question. What the person has refused is refused again. */
function answer({ toolCall, options }: acp.RequestPermissionRequest): acp.RequestPermissionResponse {
  const known = calls.get(toolCall.toolCallId);
  const call = merged(known, {
    ...toolCall,
    kind: toolCall.kind === 'other' ? (known?.kind ?? 'other') : toolCall.kind,
  });
  const lacking = callsOf(call).filter((each) => !isAllowed(each, allowance));
  const isRefused = lacking.some((each) => allowance.refused.includes(permissionFor(each, allowance.cwd)));
  if (lacking.length && !isRefused) {
    for (const each of lacking) tell(askedFor(each, allowance.cwd));
    cancel();
    return { outcome: { outcome: 'cancelled' } };
  }
  const kinds = isRefused ? ['reject_once', 'reject_always'] : ['allow_once', 'allow_always'];
  const [option] = kinds.flatMap((kind) => options.filter((each) => each.kind === kind));
  return { outcome: option ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' } };
}

type Opened = Pick<acp.NewSessionResponse, 'sessionId' | 'configOptions'> & { models?: { currentModelId?: string } };

async function open(agent: acp.ClientContext, able: acp.AgentCapabilities = {}): Promise<Opened> {
  const place = {
    cwd: allowance.cwd,
    mcpServers: [],
    ...(able.sessionCapabilities?.additionalDirectories && { additionalDirectories: [allowance.resultFolder] }),
  };
  const sessionId = brief.resume;
  if (sessionId && (able.sessionCapabilities?.resume || able.loadSession)) {
    try {
      const method = able.sessionCapabilities?.resume ? session.resume : session.load;
      return { ...(await agent.request(method, { ...place, sessionId })), sessionId };
    } catch (error) {
      tell({ type: 'warning', text: `It could not go on with its conversation: ${messageOf(error)}` });
    }
  }
  return agent.request(session.new, place);
}

async function converse(agent: acp.ClientContext): Promise<void> {
  const { agentCapabilities, agentInfo } = await agent.request(acp.methods.agent.initialize, {
    protocolVersion: acp.PROTOCOL_VERSION,
    clientCapabilities: {},
  });
  const { sessionId, configOptions, models } = await open(agent, agentCapabilities);
  const choice = configOptions?.find(({ category }) => category === 'model');
  if (brief.model && choice)
    await agent.request(session.setConfigOption, { sessionId, configId: choice.id, value: brief.model });
  // The protocol's earlier way, which Gemini CLI has.
  else if (brief.model) await agent.request('session/set_model', { sessionId, modelId: brief.model });
  const model = brief.model ?? (choice ? String(choice.currentValue) : models?.currentModelId);
  const title = agentInfo?.title ?? agentInfo?.name;
  tell({ type: 'session', id: sessionId, title, model, isResumed: sessionId === brief.resume });

  cancel = (): void => {
    void agent.notify(session.cancel, { sessionId });
    setTimeout(process.exit, PATIENCE_MS, 0);
  };
  isPrompting = true;
  const response = await agent.request(session.prompt, { sessionId, prompt: [{ type: 'text', text: prompt }] });
  tell({ ...response, type: 'ended' });
}

const child = spawn(brief.program, brief.args, { env, windowsHide: true });
child.stderr.setEncoding('utf8').on('data', (more: string) => {
  lastWords = (lastWords + more).slice(-LAST_WORDS);
});
const exited = new Promise<number | null>((resolve) => child.on('close', resolve));
watchFile(brief.cancelFile, { interval: 50 }, () => existsSync(brief.cancelFile) && cancel());

try {
  await acp
    .client({ name: 'Ralph Studio' })
    .onNotification(acp.methods.client.session.update, ({ params }) => follow(params))
    .onRequest(acp.methods.client.session.requestPermission, ({ params }) => answer(params))
    .connectWith(
      acp.ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout) as ReadableStream),
      converse,
    );
} catch (error) {
  if (error instanceof acp.RequestError) {
    const details = Object(error.data).details ?? Object(error.data).message;
    tell({ type: 'error', code: error.code, message: [error.message, details].filter(Boolean).join(': ') });
  } else {
    child.kill();
    process.exitCode = (await exited) || 1;
    process.stdout.write(`${lastWords.trim() || 'It does not speak the Agent Client Protocol.'}\n`);
  }
}
// An agent saves its conversation when its input ends.
child.stdin.end();
await Promise.race([exited, new Promise((resolve) => setTimeout(resolve, 500))]);
process.stdout.write('', () => process.exit());
