// How to reach each process that drives runs. Only this user can read the records, and no sandbox shows them.
import { readFileSync } from 'node:fs';
import { liveClaims } from '../../system/lock';
import { enginesFolder } from '../../system/paths';

export const ADDRESS = 'address';

export interface EngineAddress {
  version: string;
  socket: string;
  /** Whoever finds the socket still has to show this. */
  token: string;
}

/** Undefined for a version that serves no socket. */
export function addressOf(home: string, pid: number): EngineAddress | undefined {
  const record = liveClaims(enginesFolder(home)).find((each) => each.pid === pid && each.purpose === ADDRESS);
  return record && JSON.parse(readFileSync(record.path, 'utf8'));
}
