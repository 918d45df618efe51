import type { TryRequest } from '../adapter';
import { commandsIn } from '../shared/shell-line';

/** OpenCode does not tell a command that only looks from one that acts. */
const LOOKING = ['ls', 'pwd', 'cat', 'head', 'tail', 'wc', 'grep', 'git status', 'git diff', 'git log', 'git show'];
export const WEB = { webfetch: 'ask', websearch: 'ask' };
const GRANT = /^OpenCode\((\S+) (.*)\)$/s;

/** All of a run's agents share one list of grants. To the others, this is a rule for a tool that they do not have. */
export function grantFor(permission: string, pattern: string): string {
  return `OpenCode(${permission} ${pattern})`;
}

/** Left alone, OpenCode runs any command. Of the patterns that match, the last one counts. */
export function permissionsFor({ commands, granted, resultFolder }: TryRequest): object {
  const allow = (patterns: string[]): Record<string, string> =>
    Object.fromEntries(patterns.map((pattern) => [pattern, 'allow']));
  const rules: Record<string, Record<string, string>> = {
    bash: {
      '*': 'ask',
      ...allow(LOOKING.map((command) => `${command} *`)),
      '*>*': 'ask',
      '*--output*': 'ask',
      // It judges each part of a compound command by itself.
      ...allow(commands.flatMap((command) => [`${command} *`, ...commandsIn(command)])),
    },
    external_directory: allow([`${resultFolder}/*`]),
  };
  for (const grant of granted) {
    const [, permission, pattern] = GRANT.exec(grant) ?? [];
    if (!permission || !pattern) continue;
    // Under their own names these take no patterns. A name is a pattern too, so another one stands for each.
    const name = permission in WEB ? `${permission}*` : permission;
    // Nothing escapes a `*` in a command or an address, but a `?` stands for one character only.
    const exact = permission === 'external_directory' ? pattern : pattern.replaceAll('*', '?');
    rules[name] = { ...rules[name], [exact]: 'allow' };
  }
  return { ...WEB, ...rules };
}
