import type { Command } from 'commander';
import { resumeWorkflow, startWorkflow } from '../flows/workflow';
import { locateProject } from '../projects/project';
import { overridesOf, type RunFlags, withRunFlags } from './flags';
import { follow } from './follow';

export function addWorkflowCommand(program: Command): void {
  withRunFlags(program.command('workflow'))
    .description('plan, develop, review and commit what PROMPT.md asks for')
    .option('--resume', 'go on with the workflow that halted')
    .option('--approve-plan', 'halt once PLAN.md is written, to approve, edit or regenerate it')
    .action((flags: RunFlags & { resume?: boolean; approvePlan?: boolean }) =>
      follow(flags.json, (studio) => {
        const request = { project: locateProject('.'), approvePlan: flags.approvePlan, overrides: overridesOf(flags) };
        return flags.resume ? resumeWorkflow(studio, request) : startWorkflow(studio, request);
      }),
    );
}
