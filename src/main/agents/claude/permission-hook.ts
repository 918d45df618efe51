// Runs when Claude Code would ask for permission. Its own rules cannot name one exact call: a `*` is a wildcard, a
// pipeline is judged part by part, and no rule covers a sensitive file. It exits with 1 where it leaves the question open.
import { json } from 'node:stream/consumers';
import { isGranted, readAllowance } from '../shared/allowance';
import { callOf } from './tools';

/** These are questions to the person, not requests for permission. */
const FOR_THE_PERSON = ['AskUserQuestion', 'ExitPlanMode'];

const { tool_name: tool, tool_input: input } = (await json(process.stdin)) as {
  tool_name: string;
  tool_input: Record<string, unknown>;
};
if (!FOR_THE_PERSON.includes(tool) && isGranted(callOf(tool, input), readAllowance())) {
  const hookSpecificOutput = { hookEventName: 'PermissionRequest', decision: { behavior: 'allow' } };
  process.stdout.write(JSON.stringify({ hookSpecificOutput }));
} else {
  process.exitCode = 1;
}
