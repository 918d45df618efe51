// What this process knows about Temporal servers: the person's Settings for each address, and Temporal's variables.
import type { Environment } from '../system/environment';
import { SecretStore } from '../system/secret-store';

export interface KnownServers {
  secrets: SecretStore;
  variables: Partial<Environment>;
}

/** By data folder. */
const known = new Map<string, KnownServers>();

/** An engine fills this in with its own store, which can unlock keys, and with the person's whole environment. */
export function knownServers(home: string): KnownServers {
  const servers = known.get(home) ?? { secrets: new SecretStore(home), variables: process.env };
  known.set(home, servers);
  return servers;
}
