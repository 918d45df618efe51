import type { AnyContractProcedure } from '@orpc/contract';
import { type AnyProcedure, implement, ORPCError, os, type Router } from '@orpc/server';
import { contract } from '../../core/api/contract';
import { inProject, inRun } from '../../core/api/inputs';
import { rehearsalIn } from '../flows/rehearsal';
import { locateProject } from '../projects/project';
import type { Engine } from '../runs/engine';
import { refuseReplays } from '../runs/replays';
import { asApiError, type Context, type Handler, type Handlers, inWords } from './base';
import * as groups from './groups';
import { callDriver, FOR_DRIVER, NOT_HERE } from './socket/call';
import { onHost, toComputer } from './to-computer';

/** All that can be asked about a run that came from a file. A new procedure is refused until it is named here. */
const FOR_REPLAYS =
  /^(runs\.(list|watch|diff)|sessions\.(read|prompt)|posts\.watch|review\.changes|(replay|sharing|storage)\.\w+)$/;

const watchOnly = os.$context<Context>().middleware(({ context, path, next }, input) => {
  const { project } = (input ?? {}) as { project?: unknown };
  if (typeof project === 'string' && !FOR_REPLAYS.test(path.join('.'))) refuseReplays(context.engine.home, project);
  return next();
});

const toDriver = os.$context<Context>().middleware(async ({ context, path, next }, input, output) => {
  const named = inRun.safeParse(input).data;
  if (!named || !FOR_DRIVER.test(path.join('.'))) return next();
  if (context.isGuest && !context.engine.going(named.run)) throw new ORPCError(NOT_HERE);
  const runs = engineFor(context, named.project).runs(locateProject(named.project));
  const answer = await callDriver(context.engine.home, () => runs.driverOf(named.run), { path, input });
  return answer ? output(answer.output) : next();
});

/** These take their project as it was given, since its folder may be gone. */
const AS_GIVEN = /^(projects\.\w+|rehearsal\.direct)$/;

/** A rehearsal's scratch project has an engine of its own. */
function engineFor({ engine }: Context, project: string): Engine {
  return rehearsalIn(project)?.engine ?? engine;
}

/** A stream's errors come after its handler has returned, out of the reach of `inWords`. */
async function* streamed<T>(stream: AsyncIterable<T>, signal?: AbortSignal): AsyncGenerator<T> {
  try {
    yield* stream;
  } catch (error) {
    if (!signal?.aborted) throw asApiError(error);
  }
}

function served(procedure: AnyContractProcedure, handle: Handler<unknown, unknown>): AnyProcedure {
  const implementer = implement(procedure).$context<Context>();
  return implementer.handler(({ context, path, input, signal }) => {
    const named = AS_GIVEN.test(path.join('.')) ? undefined : inProject.safeParse(input).data;
    const project = named && locateProject(named.project);
    const output = project
      ? handle(engineFor(context, project), { ...(input as object), project }, { ...context, signal })
      : handle(context.engine, input, { ...context, signal });
    return Symbol.asyncIterator in Object(output) ? streamed(output as AsyncIterable<unknown>, signal) : output;
  });
}

const handlers: { [Group in keyof typeof contract]: Handlers<Group> } = groups;

const unguarded = Object.fromEntries(
  Object.entries(contract).map(([group, procedures]) => {
    const own = handlers[group as keyof typeof contract];
    const entries = Object.entries(procedures).map(([name, each]) => [name, served(each, Reflect.get(own, name))]);
    return [group, Object.fromEntries(entries)];
  }),
) as Router<typeof contract, Context>;

/** Added to the whole, these come before an input is validated, so that its refusal is in words too. */
export const router = os
  .$context<Context>()
  .use(inWords)
  .use(watchOnly)
  .use(onHost)
  .use(toComputer)
  .use(toDriver)
  .router(unguarded);
