import type { Classic } from '../../flow/flow';

/** Claude Code's flags that widen what it may do without asking. */
const WIDENING =
  /^--((allow-)?dangerously-[\w-]+|permission-[\w-]+|allowed-?tools|settings|add-dir|mcp-config|agents|plugin-[\w-]+)(=|$)/i;
/** The adapter gives full permissions in whichever way Claude Code accepts from this user. */
const BYPASS = '--dangerously-skip-permissions';

export interface ClassicPermissions {
  allowAll: boolean;
  claudeArgs: string[];
  /** What the file asked for and does not get. */
  withheld: string[];
}

/** A flow's file comes with the project, so it can narrow the person's choice of permissions but never widen it. */
export function classicPermissions({ claudeArgs, skipPermissions }: Classic, mayDoAll: boolean): ClassicPermissions {
  if (mayDoAll) {
    const allowAll = skipPermissions !== false || claudeArgs.includes(BYPASS);
    return { allowAll, claudeArgs: claudeArgs.filter((argument) => argument !== BYPASS), withheld: [] };
  }
  const kept: string[] = [];
  const withheld = skipPermissions ? ['skip_permissions'] : [];
  // A value goes the way of the flag before it.
  let isWithheld = false;
  for (const argument of claudeArgs) {
    if (argument.startsWith('-')) isWithheld = WIDENING.test(argument);
    if (!isWithheld) kept.push(argument);
    else if (argument.startsWith('-')) withheld.push(argument.replace(/=.*/s, ''));
  }
  return { allowAll: false, claudeArgs: kept, withheld };
}
