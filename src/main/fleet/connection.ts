// How to reach a Temporal server. Temporal's own variables win over Settings, but for a key that was given for this address.
import { isIPv4 } from 'node:net';
import { ADDRESS_ADVICE, serverAddress } from '../../core/fleet/server';
import { LIMITS } from '../../core/limits';
import { Problem } from '../../core/problem';
import type { Environment } from '../system/environment';
import { readText } from '../system/files';
import { addKnownSecrets } from '../system/known-secrets';
import { knownServers } from './servers';

/** The client would go through HTTPS_PROXY even to this computer. */
export const WITHOUT_PROXY = { 'grpc.enable_http_proxy': 0 };

interface Tls {
  serverNameOverride?: string;
  serverRootCACertificate?: Buffer;
  clientCertPair?: { crt: Buffer; key: Buffer };
}

/** Fits both `Connection.connect` and `NativeConnection.connect`. A `Client` or a `Worker` takes the namespace. */
export interface ConnectionOptions {
  address: string;
  namespace: string;
  tls: Tls | false;
  apiKey?: string;
  channelArgs?: Record<string, number>;
}

export function requireAddress(given: string): string {
  const address = serverAddress(given);
  if (!address) throw new Problem(`That is not the address of a Temporal server. ${ADDRESS_ADVICE}`);
  return address;
}

/** Refuses with a `Problem` what could not work, or would give the key away. */
export function connectionOptions(given: string, home: string): ConnectionOptions {
  const address = requireAddress(given);
  const { secrets, variables } = knownServers(home);
  const saved = secrets.temporalServer(address);
  const apiKey = keyFor(address, home);

  const pem = (name: string, savedPath: string): Buffer | undefined => {
    const [data, path] = [variables[`TEMPORAL_TLS_${name}_DATA`], variables[`TEMPORAL_TLS_${name}_PATH`] || savedPath];
    if (!data && !path) return undefined;
    const text = data || readText(path, LIMITS.configBytes);
    if (!text.includes('-----BEGIN '))
      throw new Problem(`${data ? `TEMPORAL_TLS_${name}_DATA` : path} holds no certificate or key in PEM form.`);
    return Buffer.from(text);
  };
  const [crt, key] = [pem('CLIENT_CERT', saved.certificatePath), pem('CLIENT_KEY', saved.certificateKeyPath)];
  if (!crt !== !key) throw new Problem('A client certificate for Temporal needs both the certificate and its key.');
  const tls: Tls = {
    serverNameOverride: variables.TEMPORAL_TLS_SERVER_NAME || saved.serverName || undefined,
    serverRootCACertificate: pem('SERVER_CA_CERT', saved.caPath),
    clientCertPair: crt && key && { crt, key },
  };

  const isSecure = tlsSwitch(variables) ?? Boolean(saved.tls || apiKey || Object.values(tls).some(Boolean));
  if (apiKey && !isSecure && !isOnLoopback(address))
    throw new Problem(`TEMPORAL_TLS is off, so the API key would travel to ${address} unencrypted. Nothing was sent.`);
  const namespace = variables.TEMPORAL_NAMESPACE || saved.namespace || 'default';
  const channelArgs = isOnLoopback(address) ? WITHOUT_PROXY : undefined;
  return { address, namespace, tls: isSecure && tls, apiKey, channelArgs };
}

/** The error for a header that cannot be sent would quote the key. */
export function checkedKey(given: string): string {
  const key = given.trim();
  if (/[^!-~]/.test(key)) throw new Problem('The API key holds a space or an unusual character. Copy it again.');
  return key;
}

function keyFor(address: string, home: string): string | undefined {
  const { secrets, variables } = knownServers(home);
  const kept = secrets.temporalKey(address);
  const key = kept ? kept.read() : checkedKey(variables.TEMPORAL_API_KEY ?? '');
  if (kept && !key)
    throw new Problem('The saved API key cannot be unlocked. Enter it again in Settings, under Workers.');
  if (key) addKnownSecrets(key);
  return key || undefined;
}

function tlsSwitch({ TEMPORAL_TLS: value }: Partial<Environment>): boolean | undefined {
  if (!value) return undefined;
  if (/^(true|1|false|0)$/i.test(value)) return /^[t1]/i.test(value);
  throw new Problem('TEMPORAL_TLS has to be true or false.');
}

function isOnLoopback(address: string): boolean {
  const host = address.replace(/:\d+$/, '');
  return host === 'localhost' || host === '[::1]' || (isIPv4(host) && host.startsWith('127.'));
}
