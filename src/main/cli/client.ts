// Each command is a client of the API, with an engine of its own behind it: so a run has that command's environment.

import { createRouterClient } from '@orpc/server';
import type { Api } from '../../core/api/contract';
import type { Context } from '../api/base';
import { type Host, openHost } from '../api/host';
import { router } from '../api/router';
import { locateProject } from '../projects/project';
import { remoteOf } from '../remote/remote';

/** The commands work in the current folder. */
export const HERE = { project: '.' } as const;

const TELLS_OF_RUNS = /^(runs\.(list|get|stop|undo)|tasks\.plan|flows\.(list|get)|schedules\.list)$/;

type Interceptor = (call: { path: readonly string[]; input: unknown; next(): Promise<unknown> }) => Promise<unknown>;

export function clientOf(host: Host, overrides?: Context['overrides'], interceptor?: Interceptor): Api {
  const interceptors = interceptor ? [interceptor] : [];
  return createRouterClient(router, { context: { ...host, overrides }, interceptors });
}

/** Runs on other computers have gone on since anything last looked. */
function catchUp({ engine }: Host): Promise<void> {
  return remoteOf(engine).catchUp(locateProject(HERE.project));
}

/** For a command that follows no run. */
export async function withApi(work: (api: Api) => Promise<void>, overrides?: Context['overrides']): Promise<void> {
  const host = openHost();
  let caughtUp: Promise<void> | undefined;
  const api = clientOf(host, overrides, async ({ path, next }) => {
    if (TELLS_OF_RUNS.test(path.join('.'))) caughtUp ??= catchUp(host);
    await caughtUp;
    return next();
  });
  await work(api).finally(host.close);
}
