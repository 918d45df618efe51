// RalphFlow's routes, and ours for runs. They work on the one project that the server serves.
import { os, type Route } from '@orpc/server';
import * as z from 'zod';
import { readYaml } from '../../../core/formats/yaml';
import { Problem } from '../../../core/problem';
import { type Context, inWords } from '../base';
import { requireRight } from '../http/access';
import { isDeeperThan } from '../http/guard';

const served = os
  .$context<Context>()
  .use(inWords)
  .use(({ context, next }) => {
    const { project } = context.server.state;
    if (!project) throw new Problem('The REST API is switched off.', 'conflict');
    return next({ context: { project } });
  });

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
export function parsedConfig(label: string, source: string): Record<string, unknown> {
  return readYaml(
    label,
    source,
    anyObject.refine((config) => !isDeeperThan(config, 100), 'it is nested too deeply'),
  );
}
