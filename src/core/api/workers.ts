import { eventIterator, oc, type } from '@orpc/contract';
import * as z from 'zod';
import type { InstallProgress } from '../fleet/sdk';
import { ADDRESS_ADVICE, type ServerSettings, serverAddress, serverSchema } from '../fleet/server';
import type { KeyPlace } from './loop';

export interface WorkersServer {
  settings: ServerSettings;
  key: KeyPlace;
  /** Those of Temporal's variables that are set, and so win over the settings. Only their names. */
  variables: string[];
  /** Temporal's client library. Installing it takes npm. */
  library: 'installed' | 'missing' | 'lacks-npm';
}

export interface FoundWorker {
  name: string;
  agents: string[];
  /** It has lately asked for work. One that has not is full, or has gone in the last minutes. */
  isAsking: boolean;
}

export interface WorkersReport {
  namespace: string;
  isEncrypted: boolean;
  /** Ours. Workers of another version take other queues, and are not found. */
  version: string;
  workers: FoundWorker[];
}

const atAddress = z.object({ address: z.string().max(300).refine(serverAddress, ADDRESS_ADVICE) });

/** Temporal servers, whose workers take tries and checks. Each is named by its address, and no key ever comes back. */
export const workers = {
  server: oc.input(atAddress).output(type<WorkersServer>()),
  /** What is absent stays. An empty key forgets it. */
  configure: oc
    .input(atAddress.extend({ settings: serverSchema.optional(), key: z.string().max(8192).optional() }))
    .output(type<WorkersServer>()),
  /** Downloads the client library. Aborting the call stops that. */
  install: oc.input(z.object({ isAgreed: z.literal(true) })).output(eventIterator(type<InstallProgress | 'done'>())),
  test: oc.input(atAddress).output(type<WorkersReport>()),
};
