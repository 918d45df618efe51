import { version } from '../../../package.json';
import type { InstallProgress } from '../../core/fleet/sdk';
import { connectionOptions } from '../fleet/connection';
import { installSdk } from '../fleet/install-sdk';
import { findWorkers } from '../fleet/roll-call';
import { configureServer, describeServer } from '../fleet/server-settings';
import { forPersonHere, type Handlers } from './base';
import { reporting } from './reporting';

const handlers: Handlers<'workers'> = {
  server: async ({ home, env }, { address }) => describeServer(home, address, await env),
  configure: async ({ home, env }, { address, settings, key }) => {
    configureServer(home, address, settings, key);
    return describeServer(home, address, await env);
  },
  install: ({ env }, _, { signal }) =>
    reporting(async (tell: (progress: InstallProgress) => void) => {
      await installSdk('client', await env, tell, signal);
      return 'done' as const;
    }),
  test: async ({ home, env }, { address }) => {
    // The login shell's variables are known only then.
    await env;
    const options = connectionOptions(address, home);
    return {
      namespace: options.namespace,
      isEncrypted: Boolean(options.tls),
      version,
      workers: await findWorkers(options),
    };
  },
};

export const workers: Handlers<'workers'> = forPersonHere<'workers'>(handlers);
