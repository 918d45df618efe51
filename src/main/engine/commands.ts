// The project's own commands: its checks, its set-up and its hooks.
import { stageOf } from '../../core/flow/flow';
import type { Outcome, Step } from '../../core/run/events';
import { checksFor } from '../../core/run/routes';
import { durationWords } from '../../core/run/words';
import { aside } from '../agents/story';
import { SHELL } from '../system/platform';
import type { HookRunner } from '../workspace/hooks';
import { findWeakenings } from '../workspace/inspection';
import { itemEnvironment, seatOf, workFolder, workOf } from '../workspace/places';
import { settingUp } from '../workspace/set-up';
import { noteUse, show } from '../workspace/worktree';
import type { StepContext } from './context';
import { Excerpt } from './excerpt';
import { runSession, type SessionEnd, type SessionRequest } from './session';

/** Nobody is at the keyboard: no watch mode, no pager. */
const UNATTENDED = { CI: 'true', PAGER: 'cat', GIT_PAGER: 'cat' };

function runCommand(
  context: StepContext,
  id: number,
  command: string,
  own: Partial<SessionRequest> = {},
): Promise<SessionEnd> {
  if (context.item.work) noteUse(seatOf(context));
  return runSession(context, {
    id,
    title: command,
    banner: aside(`$ ${command}`),
    program: SHELL,
    args: ['-c', command],
    cwd: workFolder(context),
    ...own,
    env: { ...itemEnvironment(context), ...(own.env ?? UNATTENDED) },
  });
}

export async function runCheck(context: StepContext, step: Extract<Step, { kind: 'check' }>): Promise<Outcome> {
  const { state, item } = context;
  const { work } = item;
  // One check may build what the next one needs.
  if (work && item.checks.length === 0) await show(context, work);
  const checks = checksFor(state, item);
  const hasFailed = item.checks.some((check) => check.exitCode !== 0);
  const isJudging =
    work && !hasFailed && item.phase === 'check' && stageOf(state.spec.flow, item).check?.expect === 'pass';
  const commands = [...state.settings.checks, ...checks].map((check) => check.command);
  // Side by side, so that looking costs no time. Both have to end before the step does.
  const [ran, found] = await Promise.allSettled([
    runCommand(context, step.session, step.check.command),
    isJudging && item.checks.length === checks.length - 1 ? findWeakenings(context, commands) : [],
  ]);
  if (ran.status === 'rejected') throw ran.reason;
  const { cause, exitCode, excerpt: output } = ran.value;
  if (cause === 'stop') return { type: 'step-interrupted' };
  if (cause === 'exit' && exitCode === 0) {
    if (found.status === 'rejected') throw found.reason;
    const weakenings = found.value.map((each) => ({ ...each, patch: Excerpt.of(each.patch) }));
    return { type: 'check-ended', exitCode, output, weakenings: weakenings.length ? weakenings : undefined };
  }
  return {
    type: 'check-ended',
    // A check that we had to end has not passed, even if it exits with 0 when told to go.
    exitCode: cause === 'exit' ? exitCode : undefined,
    output,
    tree: isJudging ? work.files : undefined,
  };
}

export async function runSetup(context: StepContext, step: Extract<Step, { kind: 'setup' }>): Promise<Outcome> {
  await show(context, workOf(context));
  let end: SessionEnd | undefined;
  await settingUp(context, async ({ env }) => {
    end = await runCommand(context, step.session, step.command, { env: { ...UNATTENDED, ...env } });
    return end.cause === 'exit' && end.exitCode === 0;
  });
  if (end?.cause === 'stop') return { type: 'step-interrupted' };
  if (end?.cause === 'exit' && end.exitCode === 0) return { type: 'setup-ended' };
  const message = `The set-up command "${step.command}" failed. Mend or clear it in Settings, then try again. If this project cannot work in a copy, choose to work in place.`;
  return { type: 'step-blocked', message, output: end?.excerpt };
}

export function hookRunner(context: StepContext, session: number): HookRunner {
  return async (args, cwd) => {
    // Without CI, which makes many hooks step aside.
    const request = { program: 'git', args, cwd, env: { PAGER: 'cat', GIT_PAGER: 'cat', GIT_EDITOR: ':' } };
    const { cause, excerpt: output } = await runCommand(context, session, 'git commit', request);
    if (cause === 'exit') return { output };
    if (cause === 'stop') return { output, ended: { type: 'step-interrupted' } };
    const { idleTimeoutMs, timeoutMs } = context.state.settings;
    const limit =
      cause === 'idle'
        ? `was silent for ${durationWords(idleTimeoutMs)}`
        : `ran past the time limit of ${durationWords(context.item.timeoutMs ?? timeoutMs)}`;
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
