import { type ContractProcedure, type InferSchemaInput, type InferSchemaOutput, ValidationError } from '@orpc/contract';
import { ORPCError, os } from '@orpc/server';
import type { contract } from '../../core/api/contract';
import { Problem, type ProblemKind } from '../../core/problem';
import type { RunSettings } from '../../core/run/spec';
import type { BegunRun, Engine } from '../runs/engine';
import { causeOf } from '../system/files';
import type { ServerControls } from './server-controls';

export interface Context {
  engine: Engine;
  server: ServerControls;
  /** For the runs that this caller starts or resumes: the flags that its command was given. */
  overrides?: Partial<RunSettings>;
  /** It came from another process, over the socket. */
  isGuest?: boolean;
  /** It came from the person's window or command on another computer. */
  isLinked?: boolean;
}

/** Where the input names a project, that is its real path, and `engine` is the one that has its runs. */
export type Handler<Input, Output> = (
  engine: Engine,
  input: Input,
  call: Context & { signal?: AbortSignal },
) => Output | Promise<Output>;

type HandlerOf<Procedure> =
  Procedure extends ContractProcedure<infer Input, infer Output, infer _Errors, infer _Meta>
    ? Handler<InferSchemaOutput<Input>, InferSchemaInput<Output>>
    : never;

export type Handlers<Group extends keyof typeof contract> = {
  [Name in keyof (typeof contract)[Group]]: HandlerOf<(typeof contract)[Group][Name]>;
};

/** A process of a run may get at the socket. Neither it nor another computer may act with the person's sign-ins and keys. */
export function forPersonHere<Group extends keyof typeof contract>(handlers: Handlers<Group>): Handlers<Group> {
  const guarded =
    (handle: Handler<never, unknown>): Handler<never, unknown> =>
    (engine, input, call) => {
      if (call.isGuest || call.isLinked) throw new Problem('That can be done only in the window.', 'forbidden');
      return handle(engine, input, call);
    };
  const entries = Object.entries<Handler<never, unknown>>(handlers);
  return Object.fromEntries(entries.map(([name, handle]) => [name, guarded(handle)])) as Handlers<Group>;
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

export function asApiError(error: unknown): ORPCError<string, unknown> {
  if (error instanceof Problem) return new ORPCError(CODES[error.kind], { message: error.message });
  if (!(error instanceof ORPCError))
    return new ORPCError('INTERNAL_SERVER_ERROR', { message: `That did not work: ${causeOf(error)}`, cause: error });
  const [issue] = error.cause instanceof ValidationError ? error.cause.issues : [];
  if (!issue) return error;
  return new ORPCError(error.code, { message: [issue.path?.join('.'), issue.message].filter(Boolean).join(': ') });
}

/** A handler that starts or resumes a run with the caller's flags, and answers with its id. */
export function starting<Input>(
  start: (engine: Engine, request: Input & Pick<Context, 'overrides'>) => Promise<BegunRun>,
): Handler<Input, string> {
  return async (engine, input, { overrides }) => (await start(engine, { ...input, overrides })).id;
}
