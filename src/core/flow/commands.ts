import { type Check, selectChecks } from './checks';
import type { Flow } from './flow';
import { trackerSourceOf } from './source';

/** Every command, and every argument to an agent, that running this flow would use. */
export function commandsOf(flow: Flow, checks: Check[]): string[] {
  const commands = flow.loops.flatMap((loop) => [
    ...loop.stages.flatMap(({ check }) => (check ? selectChecks(checks, check.run).map((each) => each.command) : [])),
    ...claudeCommandOf(trackerSourceOf(loop)?.claudeArgs),
  ]);
  return [...new Set(commands)];
}

function claudeCommandOf(args: string[] = []): string[] {
  return args.length ? [['claude', ...args].join(' ')] : [];
}
