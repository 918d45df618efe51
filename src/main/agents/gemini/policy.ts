import { stringify } from 'smol-toml';
import type { TryRequest } from '../adapter';
import { commandsIn, withoutRedirections } from '../shared/shell-line';

export const SHELL_TOOL = 'run_shell_command';

/** What Gemini CLI may run unasked. The priorities are the lowest, so that a rule of the person's own wins. */
export function policyFor({ commands, granted }: TryRequest): string {
  const lines = granted.flatMap((permission) => /^Bash\((.*)\)$/s.exec(permission)?.[1] ?? []);
  const rules = [
    ...partsOf([...commands, ...lines]).map((part) => ({
      commandRegex: exactly(part),
      allowRedirection: true,
      priority: 1,
    })),
    ...commands.flatMap(commandsIn).map((commandPrefix) => ({ commandPrefix, priority: 0 })),
  ];
  return stringify({ rule: rules.map((rule) => ({ toolName: SHELL_TOOL, decision: 'allow', ...rule })) });
}

/** It judges a line as a whole, and then each of its commands without their redirections. */
function partsOf(lines: string[]): string[] {
  const commands = lines.flatMap(commandsIn);
  return [...new Set([...lines, ...commands, ...commands.map(withoutRedirections)])];
}

/** The pattern meets the command as JSON, from just after the opening quote. */
function exactly(command: string): string {
  return JSON.stringify(command)
    .slice(1)
    .replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
