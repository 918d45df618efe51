import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isWindows, KEYBOARD } from '../../system/platform';
import type { AgentCommand, TryRequest } from '../adapter';

/** Linux refuses an argument of more than 128 KB. Windows allows 32,767 characters in all, and quoting can double one. */
const ARGUMENT_BYTES = isWindows ? 15_000 : 100_000;

/**
 * For an interface that wants the terminal as its standard input. The prompt follows `lead` in its last argument, unless
 * it is too long for that or `isFile` asks for it to be given as a file.
 */
export function withPromptArgument(
  command: AgentCommand,
  request: TryRequest,
  lead = '',
  isFile = false,
): AgentCommand {
  const prompt = readFileSync(request.promptFile, 'utf8');
  // No argument can hold a zero byte.
  const words = prompt.replaceAll('\0', '').trimEnd();
  if (!isFile && Buffer.byteLength(words) < ARGUMENT_BYTES)
    return { ...command, args: [...command.args, lead + words], input: KEYBOARD };
  // Where the agent may read it without asking.
  const copy = join(request.resultFolder, 'prompt.md');
  const pointer = `${lead}Your instructions are in the file ${copy}. Read all of it, and follow them.`;
  return { ...command, args: [...command.args, pointer], input: KEYBOARD, files: { ...command.files, [copy]: prompt } };
}
