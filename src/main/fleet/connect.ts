// Opens connections to a Temporal server, and says in plain words why one cannot be had.
import type { Connection } from '@temporalio/client';
import type { NativeConnection } from '@temporalio/worker';
import { messageOf, Problem } from '../../core/problem';
import type { ConnectionOptions } from './connection';
import { loadSdk } from './sdk';

const ANSWER_MS = 10_000;

/** The first that fits. The client and the worker have different libraries underneath, each with its own words. */
const REFUSALS: [RegExp, (options: ConnectionOptions) => string][] = [
  [
    /UNAUTHENTICATED|PERMISSION_?DENIED|valid authentication|not have permission/i,
    ({ address, namespace, apiKey }) =>
      apiKey
        ? `The Temporal server at ${address} refused the API key for the namespace "${namespace}".`
        : `The Temporal server at ${address} asks for an API key, and none was given.`,
  ],
  [
    /NOT_FOUND|namespace .* not found/i,
    ({ address, namespace }) => `The Temporal server at ${address} has no namespace "${namespace}".`,
  ],
  [
    /alert (certificate required|bad certificate|unknown ca)|AlertReceived\((Certificate|BadCert|UnknownCA)/i,
    ({ address }) => `The Temporal server at ${address} asks for a client certificate that it knows.`,
  ],
  [
    /altnames|NotValidForName/i,
    ({ address }) => `The certificate of ${address} is for another name. Check the address, or give the server name.`,
  ],
  [
    /self.signed|unable to (verify|get)|certificate (has expired|is not yet|signature)|InvalidCertificate/i,
    ({ address }) =>
      `The certificate of ${address} is not trusted. If it is in date and the server is yours, give its authority's certificate.`,
  ],
  [
    /ECONNREFUSED|Connection ?refused|E(HOST|NET)UNREACH|unreachable|DEADLINE_EXCEEDED|timed? ?out/i,
    ({ address }) => `No Temporal server answers at ${address}. Check the address, and that the server is running.`,
  ],
  [/Name resolution|ENOTFOUND|dns error/i, ({ address }) => `No computer of this name was found: ${address}.`],
  [
    /UNAVAILABLE|transport/i,
    ({ address, tls }) =>
      tls
        ? `No secure connection to ${address} could be made. It may have no TLS, or want a client certificate.`
        : `The connection to ${address} broke off. It may need TLS, or be no Temporal server.`,
  ],
];

/** Why a call of the server failed, for the person. */
export function refusalOf(error: unknown, options: ConnectionOptions): Problem {
  if (error instanceof Problem) return error;
  const said = [error, Object(error).cause].map((each) => (each ? String(each) : '')).join('\n');
  const [, words] = REFUSALS.find(([pattern]) => pattern.test(said)) ?? [];
  const other = `The Temporal server at ${options.address} cannot be used: ${messageOf(error)}`;
  return new Problem(words?.(options) ?? (options.apiKey ? other.replaceAll(options.apiKey, '…') : other));
}

/** Asks on a connection that neither waits nor tries again, as the SDK's would: that hides the cause. */
export async function askOnce<T>(options: ConnectionOptions, ask: (connection: Connection) => Promise<T>): Promise<T> {
  const { Connection } = await loadSdk('client');
  let connection: Connection | undefined;
  try {
    const opened = Connection.lazy({ ...options, interceptors: [] });
    connection = opened;
    return await opened.withDeadline(Date.now() + ANSWER_MS, async () => {
      await opened.workflowService.describeNamespace({ namespace: options.namespace });
      return ask(opened);
    });
  } catch (error) {
    throw refusalOf(error, options);
  } finally {
    await connection?.close();
  }
}

export async function connectWorker(options: ConnectionOptions): Promise<NativeConnection> {
  const { NativeConnection } = await loadSdk('worker');
  return NativeConnection.connect(options).catch((error) => {
    throw refusalOf(error, options);
  });
}
