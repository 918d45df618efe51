// Who may do what over HTTP.
import { Problem } from '../../../core/problem';

/** `owner` is the user whom the server runs as. `unknown` is anyone, on a system that cannot tell its users apart. */
export type Caller = 'token-holder' | 'owner' | 'unknown' | 'stranger';

/** `post` adds a decision or a notification, which is only ever shown. `control` starts, steers or ends a process. */
export type Right = 'read' | 'post' | 'change' | 'control';

const RIGHTS: Record<Caller, Right[]> = {
  'token-holder': ['read', 'post', 'change', 'control'],
  owner: ['read', 'post', 'change'],
  unknown: ['read', 'post'],
  stranger: [],
};

const REASONS: Partial<Record<Caller, string>> = {
  unknown: 'This system cannot tell which user is calling. ',
  stranger: 'This server belongs to another user of the computer. ',
};

export function requireRight(caller: Caller = 'stranger', right: Right): void {
  if (RIGHTS[caller].includes(right)) return;
  const remedy = 'This needs the server\'s token, as "Authorization: Bearer TOKEN".';
  throw new Problem(`${REASONS[caller] ?? ''}${remedy}`, 'forbidden');
}
