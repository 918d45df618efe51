import { mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { watchFlows } from './watch';

const openWatchers = () => process.getActiveResourcesInfo().filter((kind) => kind === 'FSEventWrap').length;

function makeProject() {
  const project = mkdtempSync(join(tmpdir(), 'ralph-watch-'));
  onTestFinished(() => rmSync(project, { recursive: true, force: true }));
  const flows = join(project, '.ralph-flow');
  const remake = () => {
    rmSync(flows, { recursive: true, force: true });
    mkdirSync(join(flows, 'app', 'loop'), { recursive: true });
    for (const name of ['a.md', 'b.md', 'c.md']) writeFileSync(join(flows, 'app', 'loop', name), name);
  };
  remake();
  return { project, flows, remake };
}

async function follow(project) {
  const ending = new AbortController();
  const stream = watchFlows(project, ending.signal);
  const changes = [(await stream.next()).value];
  const ended = (async () => {
    for await (const change of stream) changes.push(change);
  })().catch((error) => expect(error.name).toBe('AbortError'));
  const end = () => {
    ending.abort();
    return ended;
  };
  return { changes, end };
}

test('a watch that ends while its folder is being deleted leaves nothing open', async () => {
  const { project, flows, remake } = makeProject();
  for (let turns = 0; turns < 12; turns += 1) {
    remake();
    const { end } = await follow(project);
    expect(openWatchers()).toBeGreaterThan(0);
    rmSync(flows, { recursive: true });
    // At each stage of noticing that.
    for (let turn = 0; turn < turns; turn += 1) await setImmediate();
    await end();
  }
  await sleep(200);
  expect(openWatchers()).toBe(0);
});

test('files are still followed in a folder that was remade, and reported when their folder is moved away', async () => {
  const { project, flows, remake } = makeProject();
  const { changes, end } = await follow(project);
  for (let times = 0; times < 20; times += 1) {
    remake();
    await sleep(times % 3);
  }
  await sleep(200);
  const added = { type: 'file', flow: 'app', path: 'loop/added.md' };
  writeFileSync(join(flows, 'app', added.path), 'added');
  await expect.poll(() => changes).toContainEqual(added);

  await sleep(200);
  changes.length = 0;
  renameSync(join(flows, 'app', 'loop'), join(project, 'elsewhere'));
  await expect.poll(() => changes).toContainEqual(added);
  await end();
});
