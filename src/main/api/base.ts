import { ValidationError } from '@orpc/contract';
import { implement, ORPCError, os } from '@orpc/server';
import { contract } from '../../core/api/contract';
import { inRun } from '../../core/api/inputs';
import { Problem, type ProblemKind } from '../../core/problem';
import type { RunSettings } from '../../core/run/events';
import { rehearsalIn } from '../flows/rehearsal';
import { locateProject } from '../projects/project';
import type { ActiveRun, Engine } from '../runs/engine';
import { refuseReplays } from '../runs/replays';
import { causeOf } from '../system/files';
import type { ServerControls } from './server-controls';
import { callDriver, NOT_HERE } from './socket/call';

export interface Context {
  engine: Engine;
  server: ServerControls;
  /** For the runs that this caller starts or resumes: the flags that its command was given. */
  overrides?: Partial<RunSettings>;
  /** It came from another process, over the socket. */
  isGuest?: boolean;
}

const CODES: Record<ProblemKind, string> = {
  'bad-input': 'BAD_REQUEST',
  forbidden: 'FORBIDDEN',
  'not-found': 'NOT_FOUND',
  conflict: 'CONFLICT',
};

/** Every error reaches the caller in words. */
export const inWords = os.middleware(async ({ next }) => {
  try {
    return await next();
  } catch (error) {
    throw asApiError(error);
  }
});

/** All that can be asked about a run that came from a file. A new procedure is refused until it is named here. */
const FOR_REPLAYS = /^(runs\.(list|watch|diff)|sessions\.(read|prompt)|posts\.watch|(replay|sharing|storage)\.\w+)$/;

const watchOnly = os.$context<Context>().middleware(({ context, path, next }, input) => {
  const { project } = (input ?? {}) as { project?: unknown };
  if (typeof project === 'string' && !FOR_REPLAYS.test(path.join('.'))) refuseReplays(context.engine.home, project);
  return next();
});

/** What only the process that drives a run can do. All else is read from its journal, or waits for it to halt. */
const FOR_DRIVER = /^(runs\.(pause|stop|tryNow|answer|lookAgain|excuse|permit|retry|skip)|stepIn\.(note|takeOver))$/;

const toDriver = os.$context<Context>().middleware(async ({ context, path, next }, input, output) => {
  const named = inRun.safeParse(input).data;
  if (!named || !FOR_DRIVER.test(path.join('.'))) return next();
  if (context.isGuest && !context.engine.going(named.run)) throw new ORPCError(NOT_HERE);
  const runs = engineFor(context, named.project).runs(locateProject(named.project));
  const answer = await callDriver(context.engine.home, () => runs.driverOf(named.run), { path, input });
  return answer ? output(answer.output) : next();
});

export const api = implement(contract).$context<Context>().use(inWords).use(watchOnly).use(toDriver);

export function asApiError(error: unknown): ORPCError<string, unknown> {
  if (error instanceof Problem) return new ORPCError(CODES[error.kind], { message: error.message });
  if (!(error instanceof ORPCError))
    return new ORPCError('INTERNAL_SERVER_ERROR', { message: `That did not work: ${causeOf(error)}`, cause: error });
  const [issue] = error.cause instanceof ValidationError ? error.cause.issues : [];
  if (!issue) return error;
  return new ORPCError(error.code, { message: [issue.path?.join('.'), issue.message].filter(Boolean).join(': ') });
}

/** A rehearsal's scratch project has an engine of its own. */
export function engineFor({ engine }: Context, project: string): Engine {
  return rehearsalIn(project)?.engine ?? engine;
}

/** A handler that gets the engine, and its input with the project's real path. */
export function inProject<Input extends { project: string }, Output>(
  handle: (engine: Engine, input: Input, context: Context) => Output,
): (call: { context: Context; input: Input }) => Output {
  return ({ context, input }) => {
    const project = locateProject(input.project);
    return handle(engineFor(context, project), { ...input, project }, context);
  };
}

/** A handler that starts or resumes a run with the caller's flags, and answers with its id. */
export function starting<Input extends { project: string }>(
  start: (engine: Engine, request: Input & Pick<Context, 'overrides'>) => Promise<ActiveRun>,
): (call: { context: Context; input: Input }) => Promise<string> {
  return inProject(async (engine, input: Input, { overrides }) => (await start(engine, { ...input, overrides })).id);
}

/** A stream's errors come after its handler has returned, out of the reach of `inWords`. */
export async function* streamed<T>(stream: AsyncIterable<T>, signal?: AbortSignal): AsyncGenerator<T> {
  try {
    yield* stream;
  } catch (error) {
    if (!signal?.aborted) throw asApiError(error);
  }
}
