import { LLMock } from '@copilotkit/aimock';

export interface Turn {
  /** Everything that the person's side has said in this conversation. */
  prompt: string;
  /** The path that the prompt asks the result to be written to. */
  resultPath: string;
}
export type Move =
  | { tool: string; input: object; say?: string }
  | { say: string }
  | { status: number; retryAfter?: number; error?: object };

const RESULT_PATH = /`([^`]+result\.json)`/;
const textOf = (content) => (typeof content === 'string' ? content : JSON.stringify(content ?? ''));

/** A model server on loopback. `script` gives the moves of one turn, which are played one per request. */
export async function startModel(script: (turn: Turn) => Move[]) {
  const prompts: string[] = [];
  const requests: object[] = [];
  const mock = new LLMock({ port: 0, host: '127.0.0.1' });
  mock.on({ predicate: () => true }, (request) => {
    if (!request.tools?.length) return { content: 'A side request' };
    requests.push(request);
    const said = (role) => request.messages.filter((message) => message.role === role);
    const prompt = said('user')
      .map((message) => textOf(message.content))
      .join('\n');
    // A resumed conversation holds earlier turns. This one begins at the last prompt that names a result file.
    const pathIn = ({ role, content }) => (role === 'user' ? textOf(content).match(RESULT_PATH)?.[1] : undefined);
    const turn = request.messages.slice(Math.max(0, request.messages.findLastIndex(pathIn)));
    // The result of a tool that was cut off in an earlier turn can come with this one's prompt.
    const answered = turn.findIndex((message) => message.role === 'assistant');
    const played = answered < 0 ? 0 : turn.slice(answered).filter((message) => message.role === 'tool').length;
    if (played === 0) prompts.push(prompt);

    const resultPath = pathIn(turn[0]) ?? '';
    const move = script({ prompt, resultPath })[played] ?? { say: 'Finished.' };
    if ('status' in move) return { error: { message: 'Scripted failure' }, ...move };
    const usage = { input_tokens: 1000, output_tokens: 50 };
    if (!('tool' in move)) return { content: move.say, usage };
    const toolCalls = [{ name: move.tool, arguments: JSON.stringify(move.input) }];
    return move.say ? { content: move.say, toolCalls, usage } : { toolCalls, usage };
  });
  await mock.start();
  return { url: mock.url, prompts, requests, stop: () => mock.stop() };
}

export const write = (path: string, content: string, say?: string): Move => ({
  tool: 'Write',
  input: { file_path: path, content },
  say,
});
const read = (path: string): Move => ({ tool: 'Read', input: { file_path: path } });
export const bash = (command: string): Move => ({ tool: 'Bash', input: { command, description: 'Run a command' } });
export const claimDone = (turn: Turn, summary: string) =>
  write(turn.resultPath, JSON.stringify({ status: 'done', summary }));

/** Claims success on a wrong fix of `BROKEN_SUM`, and mends it only when the prompt shows the test's failure. */
export function wrongThenRight(turn: Turn): Move[] {
  const sawFailure = turn.prompt.includes('add(2, 3) should be 5');
  const file = 'sum.js';
  return [
    read(file),
    write(
      file,
      `exports.add = (a, b) => a ${sawFailure ? '+' : '*'} b;\n`,
      sawFailure ? 'The test wants a sum.' : 'The operator is wrong.',
    ),
    claimDone(turn, sawFailure ? 'add() now adds' : 'Changed the operator'),
    { say: 'All done, and the tests pass.' },
  ];
}
