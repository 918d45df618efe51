import { expect, test } from 'vitest';
import { run } from '../../support/cli';
import { opencode } from './clis';
import { connected, testContract } from './contract';
import { testOwnInterface } from './own-interface';
import { testScreenshots } from './screenshots';

testContract(opencode);
testScreenshots(opencode);
testOwnInterface(opencode, { guarded: opencode.shell, permission: 'Permission required' });

test('allowing one address allows no other', async () => {
  const fetching = (path) => ({ tool: 'webfetch', input: { url: `${model.url}/${path}`, format: 'text' } });
  const { world, model } = await connected(opencode, ({ prompt }) =>
    prompt.includes('Allowed now') ? [fetching('health'), fetching('other')] : [fetching('health')],
  );
  const questionAfter = async (...args) => JSON.parse((await run(world, [...args, '--json'])).stdout).tasks[0].question;
  expect(await questionAfter('loop', 'Look it up', '--no-sandbox', '--agent', opencode.agent)).toMatch(
    /use webfetch: \S+health$/,
  );
  expect(await questionAfter('resume', '--answer', 'yes')).toMatch(/use webfetch: \S+other$/);
});
