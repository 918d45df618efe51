import { expect, test } from 'vitest';
import { followed, nowhere } from '../../../../e2e/support/follow';
import { ClaudeStream } from './stream';

const assistant = (...content) => ({ type: 'assistant', message: { content } });
const says = (text) => assistant({ type: 'text', text });
const uses = (name, input) => assistant({ type: 'tool_use', name, input });
const gets = (content) => ({ type: 'user', message: { content: [{ type: 'tool_result', content }] } });
const retry = (error, attempt) => ({ type: 'system', subtype: 'api_retry', error, attempt });
const result = (fields) => ({ type: 'result', subtype: 'success', is_error: false, ...fields });

const reader = () => new ClaudeStream(nowhere, { title: 'Claude Code' });
const follow = (...events) => followed(reader(), events);

test('a turn is drawn as a story, with its tools counted by kind', () => {
  const turn = follow(
    { type: 'system', subtype: 'init', model: 'a-model' },
    uses('Read', { file_path: '/shop/sum.js' }),
    gets([{ type: 'text', text: '1\n2\n3\n4\n5\n6\n7\n8' }]),
    uses('Grep', { pattern: 'add' }),
    uses('Bash', { command: 'npm test\necho more' }),
    uses('WebSearch', { query: 'sums' }),
    says('Mended.'),
  );
  expect(turn.lines).toEqual([
    'Claude Code · a-model',
    '● Read sum.js',
    ...['1', '2', '3', '4', '5', '6', '… 2 more lines'].map((line) => `  ${line}`),
    '● Grep add',
    '● Bash npm test',
    '● WebSearch sums',
    'Mended.',
  ]);
  expect(turn.tools).toEqual({ read: 2, bash: 1, other: 1 });
  expect([turn.finalMessage, turn.usage, turn.failure]).toEqual(['Mended.', undefined, undefined]);
});

test('a change to a file is drawn as its lines once it is made, and a command loses its colours', () => {
  const call = (id, name, input) => assistant({ type: 'tool_use', id, name, input });
  const answer = (tool_use_id, content, is_error = false) => ({
    type: 'user',
    message: { content: [{ type: 'tool_result', tool_use_id, content, is_error }] },
  });
  const turn = follow(
    call('a', 'Edit', { file_path: '/shop/sum.js', old_string: 'add(\na - b', new_string: 'add(\na + b' }),
    answer('a', 'The file has been updated.'),
    call('b', 'Write', { file_path: '/etc/hosts', content: 'refused' }),
    answer('b', 'Not allowed', true),
    call('c', 'Bash', { command: 'npm test' }),
    answer('c', '\x1b[32m✓\x1b[0m adds'),
    call('d', 'Write', { file_path: '/data/result/result.json', content: '{}' }),
    answer('d', 'File created.'),
  );
  expect(turn.lines).toEqual([
    ...['● Edit sum.js', '  - a - b', '  + a + b'],
    ...['● Write /etc/hosts', '  Not allowed'],
    ...['● Bash npm test', '  ✓ adds'],
    '● Write its report',
  ]);
});

test('standard error is shown, unknown events are passed over, and no text commands the terminal', () => {
  const turn = follow('A warning', '', 'null', { type: 'new' }, { type: 'assistant' }, says('a\x1b]52;c;eA==\x07b'));
  expect(turn.lines).toEqual(['A warning', 'a]52;c;eA==b']);
  expect(turn.drawn).not.toContain('\x1b]');
});

test('the last result gives the cost, with the tokens of every model and of the cache', () => {
  const modelUsage = {
    large: { inputTokens: 1, cacheReadInputTokens: 20, cacheCreationInputTokens: 300, outputTokens: 5 },
    small: { inputTokens: 4000, outputTokens: 60 },
  };
  const { usage } = follow(result({ total_cost_usd: 0.1 }), result({ total_cost_usd: 0.25, modelUsage }));
  expect(usage).toEqual({ costUsd: 0.25, inputTokens: 4321, outputTokens: 65 });
});

test.each([
  ['words about errors', [says('rate_limit: authentication_failed'), result({})], undefined],
  ['a retry that succeeded', [retry('rate_limit', 1), says('Done'), result({})], undefined],
  ['an agent that interrupts itself', [result({ is_error: true, terminal_reason: 'aborted_tools' })], undefined],
  [
    'an empty account',
    [{ ...says('Credit balance is too low'), error: 'billing_error' }, result({ is_error: true })],
    'unpaid',
  ],
  ['a gateway that wants payment', [result({ is_error: true, result: 'API Error', api_error_status: 402 })], 'unpaid'],
  ['an error that calls itself a success', [result({ is_error: true, result: 'API Error: 500' })], 'crash'],
  [
    'a refused key',
    [{ ...says('Invalid key'), error: 'authentication_failed' }, result({ is_error: true })],
    'signed-out',
  ],
])('the failure after %s', (_, events, kind) => {
  expect(follow(...events).failure?.kind).toBe(kind);
});

test('a usage limit comes with its end', () => {
  const limit = { type: 'rate_limit_event', rate_limit_info: { status: 'rejected', resetsAt: 1_800_000_000 } };
  const { failure } = follow(limit, { ...says('Limit'), error: 'rate_limit' }, result({ is_error: true }));
  expect(failure).toMatchObject({ kind: 'limited', resetsAt: 1_800_000_000_000 });
});

test('only a repeated refusal of the key is hopeless', () => {
  const retries = [retry('authentication_failed', 1), retry('authentication_failed', 2), retry('server_error', 9)];
  expect(retries.map((event) => follow(event).isHopeless)).toEqual([false, true, false]);
});

test('a denied tool becomes a request for the narrowest permission', () => {
  const permission_denials = [
    { tool_name: 'Bash', tool_input: { command: 'npm install' } },
    { tool_name: 'Write', tool_input: { file_path: '/other/a.txt' } },
    { tool_name: 'WebSearch', tool_input: { query: 'sums' } },
  ];
  expect(follow(result({ permission_denials })).failure).toMatchObject({
    kind: 'denied',
    message: expect.stringContaining('Bash: npm install'),
    permissions: ['Bash(npm install)', 'Edit(/other/a.txt)', 'WebSearch(sums)'],
  });
});

const billed = (id, output_tokens) => ({
  id,
  model: 'claude-sonnet-4-5',
  usage: { input_tokens: 1000, cache_read_input_tokens: 10_000, output_tokens },
  content: [],
});
const part = (event) => ({ type: 'stream_event', event });

test('without a result each request is priced once, with the output that it came to', () => {
  const { usage } = follow(
    part({ type: 'message_start', message: billed('a', 1) }),
    { type: 'assistant', message: billed('a', 1) },
    part({ type: 'message_delta', usage: { input_tokens: null, output_tokens: 1000 } }),
    { type: 'assistant', message: billed('a', 1) },
    { type: 'assistant', message: billed('of a subagent', 100) },
  );
  const costUsd = expect.closeTo(2 * (0.003 + 0.003) + 0.015 + 0.0015, 6);
  expect(usage).toEqual({ costUsd, inputTokens: 22_000, outputTokens: 1100, isEstimate: true });
});

test("a resumed turn's total is its own share, unless that has lost count of the earlier turns", () => {
  const earlier = { costUsd: 1, inputTokens: 50_000, outputTokens: 500 };
  const costAfter = (total_cost_usd, inputTokens) => {
    const total = result({ total_cost_usd, modelUsage: { m: { inputTokens, outputTokens: 600 } } });
    return followed(reader(), [{ type: 'assistant', message: billed('a', 100) }, total], { earlier }).usage.costUsd;
  };
  expect(costAfter(1.25, 61_000)).toBe(0.25);
  expect(costAfter(0.25, 11_000)).toBeCloseTo(0.0075, 6);
});

test('a result is the last word while a command runs in the background, but not while a subagent does', () => {
  const running = (task_type) => ({ type: 'system', subtype: 'background_tasks_changed', tasks: [{ task_type }] });
  const waits = ['local_bash', 'local_agent'].map((kind) => follow(running(kind), result({})).finished.hasHelpers);
  expect(waits).toEqual([false, true]);
});
