// How a person names another computer. Nothing that passes here can be an option of ssh, or mean anything to a shell.

export interface HostParts {
  user?: string;
  /** A name, an alias of the SSH config, or an IP address without brackets. */
  address: string;
  port?: number;
}

export const LONGEST_HOST = 400;

const USER = /^\w[\w.@+-]*$/;
const NAME = /^\w[\w.+-]*$/;
const IPV6 = /^[\da-f]*:[\da-f]*:[\da-f:.]*(%\w+)?$/i;

/** `ADDRESS`, with any of `ssh://`, `USER@` and `:PORT`. Text in place of the parts says what is wrong. */
export function parseHost(text: string): HostParts | string {
  if (text.length > LONGEST_HOST) return `An address can have up to ${LONGEST_HOST} characters.`;
  const whole = text.trim().replace(/^ssh:\/\/(.*?)\/?$/i, '$1');
  const at = whole.lastIndexOf('@');
  const [user, place] = [at < 0 ? undefined : whole.slice(0, at), whole.slice(at + 1)];
  const [, address = place, port] = /^\[(.*)\](?::(.*))?$/.exec(place) ?? /^([^:]*):([^:]*)$/.exec(place) ?? [];
  if (!address) return 'Enter the address of the computer.';
  if (user !== undefined && !USER.test(user)) return 'A user name has only letters, digits, dots and dashes.';
  if (!NAME.test(address) && !IPV6.test(address)) return 'Write the address like server.example.com or 192.0.2.7.';
  if (port !== undefined && !(/^\d{1,5}$/.test(port) && Number(port) >= 1 && Number(port) <= 65_535))
    return 'A port is a whole number from 1 to 65535.';
  return { user, address, port: port === undefined ? undefined : Number(port) };
}

/** The one spelling of these parts. */
export function hostText({ user, address, port }: Omit<HostParts, 'port'> & { port?: number | string }): string {
  const place = port && address.includes(':') ? `[${address}]` : address;
  return `${user ? `${user}@` : ''}${place}${port ? `:${port}` : ''}`;
}
