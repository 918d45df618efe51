// Takes a call to the computer that its run is on, or is to start on.
import { os } from '@orpc/server';
import { hostName, inRun } from '../../core/api/inputs';
import { permitSchema } from '../../core/api/models';
import type { Permit } from '../../core/run/permits';
import { findTask, type RunState } from '../../core/run/state';
import { addPermits, locateProject } from '../projects/project';
import { remoteOf } from '../remote/remote';
import type { Context } from './base';
import { FOR_DRIVER } from './socket/call';

const FOR_TERMINAL = /^sessions\.(type|resize|finish)$/;

/** What the person allows holds for the project, whose settings are kept here. */
function permitsIn(state: RunState, name: string, input: unknown): Permit[] {
  if (name === 'runs.permit') return [permitSchema.safeParse(Object(input).permit).data ?? []].flat();
  const { question } = findTask(state, Object(input).item) ?? {};
  return name === 'runs.answer' && Object(input).accepted && question?.kind === 'sandbox'
    ? (question.permits ?? [])
    : [];
}

export const toComputer = os
  .$context<Context>()
  .middleware(async ({ context: { engine, isGuest }, path, next }, input, output) => {
    const [named, name] = [inRun.safeParse(input).data, path.join('.')];
    if (!named || isGuest || !(FOR_DRIVER.test(name) || FOR_TERMINAL.test(name))) return next();
    const ref = { project: locateProject(named.project), run: named.run };
    const runs = engine.runs(ref.project);
    if (!runs.isAway(ref.run)) return next();
    const permits = FOR_TERMINAL.test(name) ? [] : permitsIn(runs.load(ref.run), name, input);
    if (!(await remoteOf(engine).passOn(ref, path, Object(input)))) return next();
    if (permits.length) addPermits(engine.home, ref.project, permits);
    return output(undefined);
  });

/** The window's **Run on** is to these what `--host` is to a command. */
const STARTING = /^((runs|best)\.start|(tasks|flows|workflow)\.run|proposals\.plan)$/;

export const onHost = os.$context<Context>().middleware(({ context, path, next }, input) => {
  const host = STARTING.test(path.join('.')) ? hostName.safeParse(Object(input).host).data : undefined;
  return next({ context: { overrides: host === undefined ? context.overrides : { ...context.overrides, host } } });
});
