// Each command is a client of the API, with an engine of its own behind it: so a run has that command's environment.
import { createRouterClient } from '@orpc/server';
import type { Api } from '../../core/api/contract';
import type { Context } from '../api/base';
import { type Host, openHost } from '../api/host';
import { router } from '../api/router';

/** The commands work in the current folder. */
export const HERE = { project: '.' } as const;

type Interceptor = (call: { path: readonly string[]; input: unknown; next(): Promise<unknown> }) => Promise<unknown>;

export function clientOf(host: Host, overrides?: Context['overrides'], interceptor?: Interceptor): Api {
  const interceptors = interceptor ? [interceptor] : [];
  return createRouterClient(router, { context: { ...host, overrides }, interceptors });
}

/** For a command that follows no run. */
export async function withApi(work: (api: Api) => Promise<void>, overrides?: Context['overrides']): Promise<void> {
  const host = openHost();
  await work(clientOf(host, overrides)).finally(host.close);
}
