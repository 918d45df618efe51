import { Problem } from '../problem';

export type TroubleKind =
  | 'no-ssh'
  | 'unreachable'
  | 'key-unknown'
  | 'key-changed'
  | 'sign-in-refused'
  | 'unsupported'
  | 'command-missing'
  | 'other-version'
  | 'engine-failed';

const WORDS: Record<TroubleKind, (name: string) => string> = {
  'no-ssh': (name) => `${name} is reached with OpenSSH, which is not installed on this computer.`,
  unreachable: (name) => `${name} cannot be reached. Check that it is on, and that this computer is on its network.`,
  'key-unknown': (name) => `The key of ${name} has not been confirmed. Add the computer first, which shows its key.`,
  'key-changed': (name) =>
    `${name}, or a computer on the way to it, shows another key than the one that you confirmed, so nothing was sent. Either it was set up anew, or someone is posing as it. Ask whoever runs it before you remove the old key from your known hosts.`,
  'sign-in-refused': (name) =>
    `${name} did not let you in. Check the user name, and that it accepts one of your SSH keys. A key with a passphrase has to be unlocked, and passwords are not used.`,
  unsupported: (name) => `${name} let you in, but ran no command. It has to be an ordinary account on Linux or macOS.`,
  'command-missing': (name) => `Ralph Studio is not installed on ${name}. Add the computer, which installs it.`,
  'other-version': (name) => `${name} has another version of Ralph Studio. Update it there, which ends no run.`,
  'engine-failed': (name) => `Ralph Studio did not start on ${name}.`,
};

/** Whether the message is of a trouble that adding or updating the computer mends. */
export function asksForAdding(message: string): boolean {
  const kinds: TroubleKind[] = ['key-unknown', 'command-missing', 'other-version'];
  return kinds.some((kind) => message.endsWith(WORDS[kind]('\n').split('\n').at(-1) as string));
}

/** Why another computer cannot be worked with. Only `unreachable` can pass by itself. */
export class ComputerTrouble extends Problem {
  constructor(
    readonly trouble: TroubleKind,
    name: string,
    /** What ssh or the other side said, for a details section. */
    readonly details = '',
  ) {
    super(WORDS[trouble](name), 'conflict');
  }
}
