import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { connectWorker, refusalOf } from '../../src/main/fleet/connect';
import { connectionOptions } from '../../src/main/fleet/connection';
import { knownServers } from '../../src/main/fleet/servers';
import { Temporal } from '../../src/main/fleet/temporal';
import { freePort } from '../../src/main/system/ports';
import { makeWorld } from '../support/make-world';
import { startTemporal } from '../support/temporal';
import { startGate } from '../support/temporal-gate';

const KEY = 'temporal-key-0123456789';
let [temporal, keyed, mutual] = [];
beforeAll(async () => {
  temporal = await startTemporal({ args: ['--namespace', 'shop'] });
  keyed = await startGate(temporal.address, { key: KEY });
  mutual = await startGate(temporal.address, { wantsCertificate: true });
});
afterAll(() => Promise.all([keyed, mutual, temporal].map((each) => each?.stop())));

const trusting = ({ caPath }) => ({ TEMPORAL_TLS_SERVER_CA_CERT_PATH: caPath });

/** Each connects, and asks the server to describe the namespace. */
const CONNECTIONS = {
  client: async (address, home) => {
    const opened = await Temporal.open(address, home);
    const { workflowService, options } = opened.client;
    return opened
      .requireAnswer()
      .then(() => workflowService.describeNamespace({ namespace: options.namespace }))
      .finally(() => opened.close());
  },
  worker: async (address, home) => {
    const options = connectionOptions(address, home);
    const connection = await connectWorker(options);
    return connection.workflowService
      .describeNamespace({ namespace: options.namespace })
      .catch((error) => Promise.reject(refusalOf(error, options)))
      .finally(() => connection.close());
  },
};

describe.each(Object.entries(CONNECTIONS))("the %s's connection", (_, connect) => {
  async function namespaceAt(address, variables) {
    const { data } = makeWorld({}, { git: false });
    knownServers(data).variables = variables;
    return (await connect(address, data)).namespaceInfo.name;
  }

  test('gets through with a key, with a client certificate, and by another name', async () => {
    const withKey = { ...trusting(keyed), TEMPORAL_API_KEY: KEY };
    expect(await namespaceAt(keyed.address, { ...withKey, TEMPORAL_NAMESPACE: 'shop' })).toBe('shop');
    const named = { ...withKey, TEMPORAL_TLS_SERVER_NAME: 'temporal.test' };
    expect(await namespaceAt(`127.0.0.1:${keyed.port}`, named)).toBe('default');
    const certified = {
      ...trusting(mutual),
      TEMPORAL_TLS_CLIENT_CERT_PATH: mutual.certificatePath,
      TEMPORAL_TLS_CLIENT_KEY_DATA: readFileSync(mutual.certificateKeyPath, 'utf8'),
    };
    expect(await namespaceAt(mutual.address, certified)).toBe('default');
  });

  test('says plainly what is wrong', async () => {
    const withKey = { ...trusting(keyed), TEMPORAL_API_KEY: KEY };
    const cases = [
      [keyed.address, { ...withKey, TEMPORAL_API_KEY: 'another-key' }, 'refused the API key'],
      [keyed.address, trusting(keyed), 'asks for an API key'],
      [keyed.address, { ...withKey, TEMPORAL_NAMESPACE: 'other' }, 'has no namespace "other"'],
      [keyed.address, { ...withKey, TEMPORAL_TLS_SERVER_NAME: 'other.test' }, 'is for another name'],
      [keyed.address, {}, 'may need TLS'],
      [mutual.address, trusting(mutual), 'client certificate'],
      [temporal.address, { TEMPORAL_TLS: 'true' }, 'may have no TLS'],
      [`127.0.0.1:${await freePort()}`, {}, 'No Temporal server answers'],
    ];
    for (const [address, variables, words] of cases)
      await expect.soft(namespaceAt(address, variables), words).rejects.toThrow(words);
  });

  test('gives the key to no server that it does not trust', async () => {
    const before = structuredClone(keyed.calls);
    for (const trust of [{}, trusting(mutual)])
      await expect(namespaceAt(keyed.address, { ...trust, TEMPORAL_API_KEY: KEY })).rejects.toThrow('is not trusted');
    expect(keyed.calls).toEqual(before);
  });
});
