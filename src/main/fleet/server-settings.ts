// What Settings shows and keeps of a Temporal server.
import { isAbsolute } from 'node:path';
import type { WorkersServer } from '../../core/api/workers';
import type { ServerSettings } from '../../core/fleet/server';
import { Problem } from '../../core/problem';
import type { Environment } from '../system/environment';
import { checkedKey, requireAddress } from './connection';
import { hasNpm } from './install-sdk';
import { hasSdk } from './sdk';
import { knownServers } from './servers';

const VARIABLES = /^TEMPORAL_(NAMESPACE|TLS|TLS_SERVER_NAME|TLS_(SERVER_CA_CERT|CLIENT_CERT|CLIENT_KEY)_(PATH|DATA))$/;

export async function describeServer(home: string, given: string, env: Environment): Promise<WorkersServer> {
  const address = requireAddress(given);
  const { secrets, variables } = knownServers(home);
  return {
    settings: secrets.temporalServer(address),
    key: secrets.temporalKey(address)?.place ?? (variables.TEMPORAL_API_KEY?.trim() ? 'environment' : 'none'),
    variables: Object.keys(variables).filter((name) => VARIABLES.test(name) && variables[name]),
    library: hasSdk('client') ? 'installed' : (await hasNpm(env)) ? 'missing' : 'lacks-npm',
  };
}

export function configureServer(home: string, given: string, settings?: ServerSettings, key?: string): void {
  const address = requireAddress(given);
  const { secrets } = knownServers(home);
  const kept = settings ?? secrets.temporalServer(address);
  // The window and each command start in different folders.
  if ([kept.caPath, kept.certificatePath, kept.certificateKeyPath].some((path) => path && !isAbsolute(path)))
    throw new Problem('Give the whole path of the file, from the top folder.');
  secrets.keepTemporal(address, kept, key === undefined ? undefined : checkedKey(key));
}
