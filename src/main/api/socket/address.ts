// How to reach each process that drives runs. Only this user can read the records, and no sandbox shows them.
import { readFileSync } from 'node:fs';
import { attempt } from '../../system/attempt';
import { liveClaims } from '../../system/lock';
import { enginesFolder } from '../../system/paths';

export const ADDRESS = 'address';

/** An engine that stays up for other computers. */
export interface Resident {
  build: string;
  /** When it started. */
  since: number;
  /** Whoever shows this is a full client. */
  token: string;
}

export interface EngineAddress {
  version: string;
  socket: string;
  /** Whoever finds the socket still has to show this. */
  token: string;
  resident?: Resident;
}

/** Undefined for a version that serves no socket. */
export function addressOf(home: string, pid: number): EngineAddress | undefined {
  const record = liveClaims(enginesFolder(home)).find((each) => each.pid === pid && each.purpose === ADDRESS);
  return record && JSON.parse(readFileSync(record.path, 'utf8'));
}

export function residentsIn(home: string): Required<EngineAddress>[] {
  return liveClaims(enginesFolder(home))
    .filter(({ purpose }) => purpose === ADDRESS)
    .map(({ path }) => attempt(() => JSON.parse(readFileSync(path, 'utf8'))))
    .filter((address) => address?.resident);
}
