// How git is run when it goes over the network, and what its failures mean.
import { ForgeTrouble, quotable, type TroubleKind } from '../../../core/forge/trouble';
import type { Environment } from '../environment';
import { type Checkout, GitError, git, gitValue, withEnv } from './git';
import type { Limits } from './output';

export interface Remote {
  /** The name of one of the checkout's remotes, or an address without a password. */
  target: string;
  /** Without it, git signs in as it does for the person. */
  signIn?: { origin: string; token: string };
}

const TOKEN_VARIABLE = 'RALPH_FORGE_TOKEN';
const HELPER = `!f() { test "$1" != get || printf 'username=x-access-token\\npassword=%s\\n' "$${TOKEN_VARIABLE}"; }; f`;
const STALLED = ['http.lowSpeedLimit=1', 'http.lowSpeedTime=120'];
/** Nobody is there to answer a question, and we read what it prints. */
const UNATTENDED = { GIT_ASKPASS: '', SSH_ASKPASS_REQUIRE: 'never', GCM_INTERACTIVE: 'never', LC_ALL: 'C' };

/**
 * The token comes from a credential helper for its one origin. Git would send an extra header on to wherever it is
 * redirected. The empty helper before ours sets the person's own aside, which would store the token.
 * @package
 */
export async function overNetwork(
  checkout: Checkout,
  { signIn }: Remote,
  args: string[],
  limits: Limits,
): ReturnType<typeof git> {
  const helpers = signIn ? ['', HELPER].map((helper) => `credential.${signIn.origin}.helper=${helper}`) : [];
  const place = withEnv(checkout, {
    ...UNATTENDED,
    ...(await sshOf(checkout)),
    ...(signIn && { [TOKEN_VARIABLE]: signIn.token }),
  });
  return git(place, args, { ...limits, settings: [...STALLED, ...helpers], expect: [1, 128] }).catch((error) => {
    limits.signal?.throwIfAborted();
    throw error instanceof GitError ? troubleIn(error.output, signIn?.token) : error;
  });
}

/** Names the person's own way to run ssh, or else one that asks nothing. With it in its environment, a checkout is not asked again. */
export async function sshOf(checkout: Checkout): Promise<Environment> {
  if (checkout.env.GIT_SSH_COMMAND || checkout.env.GIT_SSH) return {};
  const configured = await gitValue(checkout, ['config', '--get', 'core.sshCommand'], { expect: [1] });
  return { GIT_SSH_COMMAND: configured || 'ssh -o BatchMode=yes -o ConnectTimeout=30' };
}

const RATE_LIMIT_MS = 60_000;
/** The first that fits. */
const MEANINGS: [RegExp, TroubleKind, string][] = [
  [/error: 429|rate limit/i, 'rate-limit', 'The server asks for a pause.'],
  [/protected branch|branch \S+ is protected|\bGH0(06|13)\b/i, 'protected', 'The branch is protected.'],
  [/Host key verification failed/, 'refused', 'This computer does not know the server’s SSH key.'],
  [
    /Authentication (failed|required)|Authorization error|could not read (Username|Password)|error: 40[13]|Permission (denied \(|to \S+ denied)|permission denied for writing|refusing to allow|not authorized/i,
    'token',
    'The sign-in was refused, or does not allow this.',
  ],
  [
    /repository.* not found|does not appear to be a git repo|does not exist|Cannot find repository/i,
    'missing',
    'The repository was not found, or the sign-in does not show it.',
  ],
  [/\[remote rejected\]|error: 4\d\d|HTTP 4\d\d/, 'refused', 'The server refused.'],
  [
    /unable to access|Could not resolve|dial tcp|Connection (refused|reset|closed)|timed out|unreachable|No route|hung up|early EOF|RPC failed|ended before it finished|\[remote failure\]/i,
    'offline',
    'The server could not be reached.',
  ],
];

/** @package */
export function troubleIn(output: string, token?: string): ForgeTrouble {
  const [, kind = 'refused', words = 'Git could not do this.'] = MEANINGS.find(([sign]) => sign.test(output)) ?? [];
  const said = quotable(
    output.replace(
      /^(hint:|To |Done$|Cloning into|remote: (Enumerating|Total)|[\w :]+: +\d+% \().*|^(remote|fatal|error): ?/gm,
      '',
    ),
    token,
  );
  const until = kind === 'rate-limit' ? Date.now() + RATE_LIMIT_MS : undefined;
  return new ForgeTrouble(kind, `${words} Git said: ${said}`, { until });
}
