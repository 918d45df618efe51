import type { Flow } from './flow';

/** The commands that run a new flow: its first loop, and all of it. */
export function nextSteps({ name, loops: [first] }: Flow): string[] {
  const flags = `-f ${name}${first?.input ? ' --task "WHAT YOU WANT"' : ''}`;
  return [`ralph-studio run ${first?.key} ${flags}`, `ralph-studio e2e ${flags}`];
}
