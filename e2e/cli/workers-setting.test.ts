import { expect, test } from 'vitest';
import { freePort } from '../../src/main/system/ports';
import { connect } from './connect';
import { makeWorld } from './fixtures';

test("a project's workers are asked before a run is recorded, unless a flag or the kind of run keeps it here", async () => {
  const world = makeWorld();
  const { project } = world;
  world.env.PATH = '/usr/bin:/bin';
  const [saved, given] = (await Promise.all([freePort(), freePort()])).map((port) => `127.0.0.1:${port}`);
  const api = connect(world);
  const configure = (settings) => api.projects.configure({ project, settings: { agents: ['pi'], ...settings } });
  const start = (flags) => connect(world, flags).runs.start({ project, task: 'Greet' });
  const NO_AGENT = /Pi .*not installed/;

  expect((await configure({})).lacksAgent).toBe(true);
  await expect(start()).rejects.toThrow(NO_AGENT);
  expect((await configure({ workers: saved })).lacksAgent).toBe(false);
  await expect(start()).rejects.toThrow('this project has none');
  await configure({ workers: saved, workersRemote: project });
  await expect(start()).rejects.toThrow(`No Temporal server answers at ${saved}`);
  await expect(start({ workers: given })).rejects.toThrow(`No Temporal server answers at ${given}`);
  await expect(start({ workers: 'off' })).rejects.toThrow(NO_AGENT);
  await expect(start({ deliver: 'in-place' })).rejects.toThrow(NO_AGENT);
  expect((await api.runs.list({ project })).runs).toEqual([]);

  await expect(configure({ workers: 'https://elsewhere' })).rejects.toThrow('a name and a port');
  for (const workersRemote of ['https://ada:secret@git.invalid/a', 'https://token@git.invalid/a', '-o', 'ext::a'])
    await expect(configure({ workersRemote }), workersRemote).rejects.toMatchObject({ code: 'BAD_REQUEST' });
  await configure({ workersRemote: 'ssh://git@git.invalid:22/a.git' });
});
