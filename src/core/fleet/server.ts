// A Temporal server, as the person names and describes it.
import * as z from 'zod';

const USUAL_PORT = 7233;
const ADDRESS = /^([\w-]+(?:\.[\w-]+)*|\[[\da-f:.]+\])(?::([1-9]\d{0,4}))?$/i;

export const ADDRESS_ADVICE = 'An address is a name and a port, such as temporal.example.com:7233.';

/** `host:port`, in the one spelling under which its settings are kept. Undefined for what is no address. */
export function serverAddress(given: string): string | undefined {
  const [, host, port = USUAL_PORT] = (given.length <= 300 && ADDRESS.exec(given.trim())) || [];
  return host && Number(port) < 2 ** 16 ? `${host.toLowerCase()}:${port}` : undefined;
}

/** Why this cannot name the git remote that workers share, if it cannot. */
export function remoteRefusal(given: string): string | undefined {
  const remote = given.trim();
  if (remote.length > 2000 || /^-|^\w+::|\p{Cc}/u.test(remote)) return 'That is not the address of a repository.';
  // It would be in the journal, and in the server's records.
  return /^https?:\/\/[^/]*@|:\/\/[^/@:]*:[^/]*@/i.test(remote)
    ? 'Leave the password or token out. Each computer signs in by itself.'
    : undefined;
}

const text = z.string().trim().max(4096).default('');

/** What is kept in the clear beside a server's key. */
export const serverSchema = z.object({
  namespace: z.string().trim().max(255).default(''),
  /** A key or a certificate switches it on too. */
  tls: z.boolean().default(false),
  caPath: text,
  certificatePath: text,
  certificateKeyPath: text,
  serverName: z.string().trim().max(255).default(''),
});
export type ServerSettings = z.infer<typeof serverSchema>;
