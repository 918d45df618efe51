import { untrustedIn } from '../../core/api/trust';
import { asksForAdding } from '../../core/computers/trouble';
import { NO_REMOTE } from '../../core/fleet/placement';
import { SDK_KITS, SDK_MEGABYTES, SDK_VERSION, sdkMissing } from '../../core/fleet/sdk';
import { AGENT_KINDS, type AgentKind } from '../../core/run/agents';
import { ADAPTERS } from '../agents/registry';
import { signedOut } from '../agents/shared/failures';
import { quoted } from '../system/quoting';

/** Where the window shows a button beside a message, a terminal gets the command. */
export function withCommands(message: string): string {
  const untrusted = untrustedIn(message);
  if (untrusted)
    return `${message}\nTo trust it, run: git config --global --add safe.directory ${quoted(untrusted.named)}`;
  if (asksForAdding(message)) return `${message}\nTo do that, run: ralph-studio computers add HOST`;
  if (message.includes(NO_REMOTE))
    return `${message}\nTo name one for this run, add --workers-remote URL, or set RALPH_STUDIO_WORKERS_REMOTE.`;
  const signIns = Object.entries(ADAPTERS).flatMap(([kind, { signInCommand }]) =>
    signInCommand && message.includes(signedOut(AGENT_KINDS[kind as AgentKind]).message)
      ? `To sign in, run: ${signInCommand}`
      : [],
  );
  const installs = SDK_KITS.filter((kit) => message.includes(sdkMissing(kit))).map(
    (kit) =>
      `To install version ${SDK_VERSION} in the data folder (about ${SDK_MEGABYTES[kit]} MB, with npm), run: ralph-studio workers install ${kit}`,
  );
  return [message, ...signIns, ...installs].join('\n');
}
