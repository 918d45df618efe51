// RalphFlow's routes, and ours for runs. Each maps its released shape onto the contract, for the one project
// that the server serves.
import { os, type Route } from '@orpc/server';
import * as z from 'zod';
import type { Api } from '../../../core/api/contract';
import type { ConfigText } from '../../../core/api/flows';
import type { Flow } from '../../../core/flow/flow';
import { readYaml } from '../../../core/formats/yaml';
import { Problem } from '../../../core/problem';
import { inWords } from '../base';
import { type Identify, requireRight } from '../http/access';
import { isDeeperThan } from '../http/guard';

interface RouteContext {
  api: Api;
  project: string;
  port: number;
  caller: Identify;
}

const served = os.$context<RouteContext>().use(inWords);

/** A GET reads, and anything else changes. */
export const open = served.use(async ({ context, procedure, next }) => {
  await requireRight(context.caller, procedure['~orpc'].route.method === 'GET' ? 'read' : 'change');
  return next();
});

/** For what agents report from inside a run. */
export const posted = served.use(async ({ context, next }) => {
  await requireRight(context.caller, 'post');
  return next();
});

/** For whatever starts, steers or ends a process. */
export const guarded = served
  .use(async ({ context, next }) => {
    await requireRight(context.caller, 'control');
    return next();
  })
  .route({ spec: (operation) => ({ ...operation, security: [{ token: [] }] }) });

export function at(method: Route['method'], path: `/${string}`, summary: string, successStatus = 200): Route {
  return { method, path: `/api${path}`, summary, successStatus };
}

export const ok = z.object({ ok: z.literal(true) });
export const OK = { ok: true } as const;
export const fileText = z.object({ path: z.string(), content: z.string() });
export const anyObject = z.record(z.string(), z.unknown());

/** A config with all of its keys, known or not. */
export function parsedConfig({ label, text }: ConfigText): Record<string, unknown> {
  return readYaml(
    label,
    text,
    anyObject.refine((config) => !isDeeperThan(config, 100), 'it is nested too deeply'),
  );
}

/** The contract describes a broken flow or template, where a route refuses it. */
export function unbroken({ flow, problem = '' }: { flow?: Flow; problem?: string }): Flow {
  if (!flow) throw new Problem(problem);
  return flow;
}

/** A watch begins with how things stand now. */
export async function current<T>(watch: Promise<AsyncIterable<T>>): Promise<T> {
  for await (const first of await watch) return first;
  throw new Error('nothing was reported');
}
