// The files in e2e/stored are as each release wrote them, and are never edited: every later release has to open them.
import { cpSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { projectSettingsSchema } from '../../src/core/api/models';
import { summarise } from '../../src/core/run/summary';
import { JournalReader } from '../../src/main/engine/journal';
import { readRecording } from '../../src/main/engine/playback';
import { loadFlow } from '../../src/main/flows/load';
import { readStored } from '../../src/main/system/stored';
import { STORED } from '../support/stored';
import { makeWorld } from './fixtures';

const releases = readdirSync(STORED).filter((name) => existsSync(join(STORED, name, 'flow')));

test.each(releases)('the flow, journal, recording and settings of %s open', async (release) => {
  const at = (path: string) => join(STORED, release, path);
  const { project } = makeWorld({}, { git: false });
  cpSync(at('flow'), join(project, '.ralph-flow', 'shop'), { recursive: true });
  expect(loadFlow(project, 'shop').flow.loops).toMatchObject([
    {
      maxAgents: 2,
      stages: [
        { name: 'build', commit: true },
        { approve: 'Is it right?', onFail: 'build' },
      ],
    },
  ]);

  const state = new JournalReader(at('run')).fold();
  expect(summarise(state)).toMatchObject({ status: 'waiting', settled: 1, total: 2, needsYou: 1 });
  expect(state.tasks.flatMap((item) => item.commits)).toHaveLength(1);
  expect(state.tasks.map((item) => item.tries.build)).toEqual([2, 2]);

  expect(await readRecording(at('run/sessions/1'), 0, false)).toMatchObject({
    text: expect.stringMatching(/^Stocking \d\r\n$/),
  });
  expect(readStored(at('settings.json'), projectSettingsSchema)).toMatchObject({
    agents: ['claude:opus', 'command/aider'],
    roles: { reviewer: ['codex'] },
    commandAgents: { aider: 'aider --yes' },
    checks: { tests: 'make test' },
    runBudgetUsd: 40,
  });
});
