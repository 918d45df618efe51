import { isMainThread } from 'node:worker_threads';
import { TAKEN, WATCH_VARIABLE } from '../hook/protocol';
import { folder } from '../hook/tell';

// Some task runners, such as Turborepo, pass on NODE_OPTIONS and drop the variable.
let isFree = isMainThread && (process.env[WATCH_VARIABLE] ?? folder) === folder;

export function isOutsideRunners(): boolean {
  return isFree;
}

/** True for the first runner only. Whatever it starts from now on reports no tests. */
export function becomeOutermost(): boolean {
  if (!isFree) return false;
  isFree = false;
  process.env[WATCH_VARIABLE] = TAKEN;
  return true;
}
