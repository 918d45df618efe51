// An agent of no known make, on the protocol's SDK. It asks before it mends sum.js, and notes what it is told.
import { appendFileSync, writeFileSync } from 'node:fs';
import { Readable, Writable } from 'node:stream';
import * as acp from '@agentclientprotocol/sdk';

const note = (text) => appendFileSync(`${process.env.NOTES}/acp`, `${text}\n`);
const { session } = acp.methods.agent;
let cancelled = () => undefined;

async function prompt({ params: { sessionId, prompt }, client }) {
  const tell = (update) => client.notify('session/update', { sessionId, update });
  const say = (text) => tell({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } });
  await say('Let me ');
  await say('see.');
  await tell({ sessionUpdate: 'usage_update', used: 1, size: 2, cost: { amount: 0.25, currency: 'USD' } });
  if (prompt[0].text.includes('Dawdle')) {
    note('dawdling');
    await new Promise((resolve) => {
      cancelled = resolve;
    });
    return { stopReason: 'cancelled' };
  }
  const toolCall = { toolCallId: 'a', title: 'Mend', kind: 'execute', rawInput: { command: 'mend --all' } };
  await tell({ sessionUpdate: 'tool_call', ...toolCall });
  const options = ['allow_always', 'allow_once', 'reject_once'].map((kind) => ({ kind, optionId: kind, name: kind }));
  const { outcome } = await client.request('session/request_permission', { sessionId, toolCall, options });
  note(outcome.optionId ?? outcome.outcome);
  if (outcome.outcome === 'cancelled') return { stopReason: 'cancelled' };
  if (outcome.optionId === 'allow_once') writeFileSync('sum.js', 'exports.add = (a, b) => a + b;\n');
  writeFileSync(process.env.RALPH_RESULT, '{"status":"done"}');
  return { stopReason: 'end_turn' };
}

acp
  .agent({ name: 'stand-in' })
  .onRequest('initialize', () => ({ protocolVersion: 1, agentCapabilities: { loadSession: true } }))
  .onRequest(session.new, () => ({ sessionId: 'first' }))
  .onRequest(session.load, ({ params }) => note(`loaded ${params.sessionId}`) ?? {})
  .onRequest(session.prompt, prompt)
  .onNotification(session.cancel, () => note('cancel') ?? cancelled())
  .connect(acp.ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
