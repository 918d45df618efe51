import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeWorld } from '../../../e2e/support/make-world';
import { root } from '../../../e2e/support/world';
import { SDK_VERSION } from '../../core/fleet/sdk';
import { serverAddress, serverSchema } from '../../core/fleet/server';
import { inheritable } from '../system/environment';
import { knownSecrets } from '../system/known-secrets';
import { SecretStore } from '../system/secret-store';
import { connectionOptions } from './connection';
import { configureServer } from './server-settings';
import { knownServers } from './servers';

const PEM = '-----BEGIN CERTIFICATE-----\n';
const reversed = (text) => [...text].reverse().join('');
const cipher = {
  isEncryptionAvailable: () => true,
  encryptString: (text) => Buffer.from(reversed(text)),
  decryptString: (bytes) => reversed(`${bytes}`),
};

function homeWith(variables = {}) {
  const { data } = makeWorld({}, { git: false });
  knownServers(data).variables = variables;
  return data;
}

test('an address has one spelling, and nothing else passes for one', () => {
  expect([' Fleet.Example ', '10.0.0.2:80', '[::1]'].map(serverAddress)).toEqual([
    'fleet.example:7233',
    '10.0.0.2:80',
    '[::1]:7233',
  ]);
  for (const bad of ['', 'a b', 'https://a', 'a:0', 'a:65536', 'unix:/tmp/a', 'u@a', 'a'.repeat(301)])
    expect(serverAddress(bad), bad).toBeUndefined();
});

test('a key or a certificate switches TLS on, and a key is never sent in the clear beyond loopback', () => {
  const tlsOf = (variables, address = 'fleet.invalid') => connectionOptions(address, homeWith(variables)).tls;
  expect(tlsOf({})).toBe(false);
  for (const variables of [{ TEMPORAL_API_KEY: 'k' }, { TEMPORAL_TLS: '1' }, { TEMPORAL_TLS_SERVER_CA_CERT_DATA: PEM }])
    expect(tlsOf(variables)).toBeTruthy();
  const clear = { TEMPORAL_API_KEY: 'k', TEMPORAL_TLS: 'false' };
  for (const address of ['localhost', '127.0.0.1:1', '[::1]']) expect(tlsOf(clear, address)).toBe(false);
  for (const address of ['fleet.invalid', '127.0.0.1.invalid', 'localhost.invalid', '127.0.0.999'])
    expect(() => tlsOf(clear, address), address).toThrow('unencrypted');
});

test.each([
  [{ TEMPORAL_TLS: 'maybe' }, 'true or false'],
  [{ TEMPORAL_API_KEY: 'two\nlines' }, 'unusual character'],
  [{ TEMPORAL_TLS_CLIENT_CERT_DATA: PEM }, 'both the certificate and its key'],
  [{ TEMPORAL_TLS_SERVER_CA_CERT_DATA: 'words' }, 'PEM'],
  [{ TEMPORAL_TLS_SERVER_CA_CERT_PATH: join(root, 'missing.pem') }, 'missing.pem'],
])('%j is refused in words', (variables, words) => {
  expect(() => connectionOptions('fleet.invalid', homeWith(variables))).toThrow(words);
});

test('a saved key is encrypted, masked, and only for its own server', () => {
  const home = homeWith({ TEMPORAL_NAMESPACE: 'from-variable' });
  knownServers(home).secrets = new SecretStore(home, cipher);
  configureServer(home, 'Fleet.invalid', undefined, 'saved-temporal-key');
  configureServer(home, 'fleet.invalid:7233', serverSchema.parse({ namespace: 'saved' }));
  expect(readFileSync(join(home, 'secrets.json'), 'utf8')).not.toContain('saved-temporal-key');
  expect(knownSecrets({}, undefined, [])).toContain('saved-temporal-key');

  knownServers(home).secrets = new SecretStore(home, cipher);
  expect(connectionOptions('fleet.invalid', home)).toMatchObject({
    apiKey: 'saved-temporal-key',
    namespace: 'from-variable',
  });
  expect(connectionOptions('fleet.invalid:1', home).apiKey).toBeUndefined();
  configureServer(home, 'fleet.invalid', undefined, '');
  knownServers(home).variables = {};
  expect(connectionOptions('fleet.invalid', home)).toMatchObject({ apiKey: undefined, namespace: 'saved' });
});

test('no process inherits the keys', () => {
  const env = { TEMPORAL_API_KEY: 'a', TEMPORAL_TLS_CLIENT_KEY_DATA: 'b', TEMPORAL_NAMESPACE: 'c' };
  expect(inheritable(env)).toEqual({ TEMPORAL_NAMESPACE: 'c' });
});

test('the version that users are told of is the locked one', () => {
  const { packages } = JSON.parse(readFileSync(join(root, 'package-lock.json'), 'utf8'));
  for (const part of ['client', 'worker'])
    expect(packages[`node_modules/@temporalio/${part}`].version).toBe(SDK_VERSION);
});
