// Who may do what over HTTP.
import { Problem } from '../../../core/problem';

/**
 * `owner` is the user whom the server runs as. `sandboxed` is that user or a token's holder, unless known to be outside
 * every sandbox. `unknown` is anyone, on a system that cannot tell its users apart.
 */
export type Caller = 'token-holder' | 'owner' | 'sandboxed' | 'unknown' | 'stranger';

/** `post` adds a decision or a notification, which is only ever shown. `control` starts, steers or ends a process. */
export type Right = 'read' | 'post' | 'change' | 'control';

/** Who sent a request. Only `seeksSandbox` tells `sandboxed` apart, which takes a look at every process. */
export type Identify = (seeksSandbox: boolean) => Promise<Caller>;

const RIGHTS: Record<Caller, Right[]> = {
  'token-holder': ['read', 'post', 'change', 'control'],
  owner: ['read', 'post', 'change'],
  sandboxed: ['read', 'post'],
  unknown: ['read', 'post'],
  stranger: [],
};

const REASONS: Partial<Record<Caller, string>> = {
  unknown: 'This system cannot tell which user is calling. ',
  stranger: 'This server belongs to another user of the computer. ',
};

export async function requireRight(identify: Identify, right: Right): Promise<void> {
  const caller = await identify(!RIGHTS.sandboxed.includes(right));
  if (RIGHTS[caller].includes(right)) return;
  if (caller === 'sandboxed')
    throw new Problem(
      'A caller in a sandbox, or one whose process cannot be seen, may only read and post.',
      'forbidden',
    );
  const remedy = 'This needs the server\'s token, as "Authorization: Bearer TOKEN".';
  throw new Problem(`${REASONS[caller] ?? ''}${remedy}`, 'forbidden');
}
