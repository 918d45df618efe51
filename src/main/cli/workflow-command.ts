import type { Command } from 'commander';
import { HERE } from './client';
import { type RunFlags, withRunFlags } from './flags';
import { follow } from './follow';

export function addWorkflowCommand(program: Command): void {
  withRunFlags(program.command('workflow'))
    .description('plan, develop, review and commit what PROMPT.md asks for')
    .option('--resume', 'go on with the workflow that halted')
    .option('--approve-plan', 'halt once PLAN.md is written, to approve, edit or regenerate it')
    .action((flags: RunFlags & { resume?: boolean; approvePlan?: boolean }) =>
      follow(flags, ({ workflow }) =>
        flags.resume ? workflow.resume(HERE) : workflow.run({ ...HERE, approvePlan: flags.approvePlan ?? false }),
      ),
    );
}
