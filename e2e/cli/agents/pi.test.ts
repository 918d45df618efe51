import { delimiter, join } from 'node:path';
import { electronPath } from '../../../scripts/machine.mjs';
import { agentsBin } from '../../support/world';
import { type Cli, testContract } from './contract';
import { testOwnInterface } from './own-interface';
import { testScreenshots } from './screenshots';

const pi: Cli = {
  agent: 'pi:anthropic/claude-sonnet-4-5',
  connect(world, url) {
    // It needs Node 22, and Electron holds one.
    const wrapper = `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec '${electronPath()}' '${join(agentsBin, 'pi')}' "$@"\n`;
    const models = JSON.stringify({ providers: { anthropic: { baseUrl: url } } });
    world.write({ 'bin/pi': wrapper, '.pi/agent/models.json': models }, world.env.HOME);
    Object.assign(world.env, { PATH: join(world.env.HOME, 'bin') + delimiter + world.env.PATH, PI_OFFLINE: '1' });
  },
  signOut(world) {
    delete world.env.ANTHROPIC_API_KEY;
  },
  shell: (command) => ({ tool: 'bash', input: { command } }),
  write: (path, content) => ({ tool: 'write', input: { path, content } }),
  tools: { write: 2, bash: 1 },
  reportsCost: true,
  reportsReset: false,
  otherCommands: 'asked',
};

testContract(pi);
testScreenshots(pi);
testOwnInterface(pi, { guarded: pi.shell, permission: 'Allow this?' });
