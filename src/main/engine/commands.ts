// The project's own commands, each in a terminal.
import type { Outcome, Step } from '../../core/run/events';
import { durationWords } from '../../core/run/words';
import { aside } from '../agents/story';
import { hookedCommit } from '../system/git/hooked-commit';
import { SHELL } from '../system/platform';
import { tidyingAfter } from '../workspace/after-process';
import type { HookRunner } from '../workspace/hooks';
import { seatOf, taskEnvironment, workFolder, workOf } from '../workspace/places';
import { settingUp } from '../workspace/set-up';
import { noteUse, show } from '../workspace/worktree';
import type { StepContext } from './context';
import { type JobEnd, type JobRequest, runJob } from './job';

/** Nobody is at the keyboard: no watch mode, no pager. */
export const UNATTENDED = { CI: 'true', PAGER: 'cat', GIT_PAGER: 'cat' };

export function runCommand(
  context: StepContext,
  id: number,
  command: string,
  own: Partial<JobRequest> = {},
): Promise<JobEnd> {
  if (context.task.work) noteUse(seatOf(context));
  const tidy = tidyingAfter(context);
  return runJob(context, {
    id,
    title: command,
    banner: aside(`$ ${command}`),
    program: SHELL,
    args: ['-c', command],
    cwd: workFolder(context),
    ...own,
    env: { ...taskEnvironment(context), ...(own.env ?? UNATTENDED) },
  }).finally(tidy);
}

export async function runSetup(context: StepContext, step: Extract<Step, { kind: 'setup' }>): Promise<Outcome> {
  await show(context, workOf(context));
  return install(context, step.session, step.command);
}

export async function install(context: StepContext, session: number, command: string): Promise<Outcome> {
  let end: JobEnd | undefined;
  await settingUp(context, async ({ env }) => {
    end = await runCommand(context, session, command, { env: { ...UNATTENDED, ...env } });
    return end.cause === 'exit' && end.exitCode === 0;
  });
  if (end?.cause === 'stop') return { type: 'step-interrupted' };
  return end?.cause === 'exit' && end.exitCode === 0 ? { type: 'setup-ended' } : setupHold(command, end?.excerpt);
}

export function setupHold(command: string, output: string | undefined): Outcome {
  const message =
    'The set-up command failed. Mend or clear it in Settings, then try again. If this project cannot work in a copy, choose to work in place.';
  return { type: 'step-blocked', message, output: `$ ${command}\n${output ?? ''}` };
}

export function hookRunner(context: StepContext, session: number): HookRunner {
  return async (messageFile, cwd) => {
    // Without CI, which makes many hooks step aside.
    const request = { ...hookedCommit(messageFile), cwd };
    const { cause, excerpt: output } = await runCommand(context, session, 'git commit', request);
    if (cause === 'exit') return { output };
    if (cause === 'stop') return { output, ended: { type: 'step-interrupted' } };
    const { idleTimeoutMs, timeoutMs } = context.state.settings;
    const limit =
      cause === 'idle'
        ? `was silent for ${durationWords(idleTimeoutMs)}`
        : `ran past the time limit of ${durationWords(context.task.timeoutMs ?? timeoutMs)}`;
    return {
      output,
      ended: {
        type: 'step-blocked',
        message: `A git hook of this project ${limit}, and was ended. Mend it, then try again.`,
        output,
      },
    };
  };
}
