import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Engine } from '../../src/main/runs/engine';
import { existingFiles, locateFile } from '../../src/main/runs/named-files';
import { journalOf, run } from '../support/cli';
import { connect } from './connect';
import { eventually, makeWorld } from './fixtures';

const FLOW = {
  '.ralph-flow/shop/ralphflow.yaml': `name: shop
loops:
  work-loop:
    prompt: prompt.md
    items: once
    stages:
      - { name: build, approve: true, commit: true }
`,
  '.ralph-flow/shop/prompt.md': 'Do the work.\n',
};

async function atApproval(world, script: string) {
  const agent = world.agent(`${script}; finish`);
  expect((await run(world, ['e2e', '-f', 'shop', '--agent-command', agent])).code).toBe(3);
  const api = connect(world);
  const { project } = world;
  const ref = { project, run: (await api.runs.list({ project })).runs[0].id };
  const inTask = { ...ref, item: (await api.runs.get(ref)).tasks[0].key };
  const changed = async (events?: number) => (await api.changes.files({ ...inTask, events })).map(({ path }) => path);
  const sendBack = async () => {
    await api.runs.answer({ ...inTask, accepted: false, text: 'Again' });
    await eventually(async () => (await api.runs.get(ref)).status).toBe('waiting');
  };
  return { api, inTask, changed, sendBack };
}

test('an approval shows only the work, a replay shows it as it was, and its files are found in the run', async () => {
  const world = makeWorld();
  world.write({ ...FLOW, '.ralph-flow/other/prompt.md': 'Another flow\n' });
  const script = `git clean -fdq .ralph-flow; printf 'try\\377%s' $RALPH_VISIT > try-$RALPH_VISIT.txt; ln -sf "$NOTES/turns" link.txt`;
  const { inTask, changed, sendBack } = await atApproval(world, script);
  expect(await changed()).toEqual(['link.txt', 'try-1.txt']);
  await sendBack();
  expect(await changed()).toEqual(['link.txt', 'try-1.txt', 'try-2.txt']);

  const starts = journalOf(world).filter(({ step }) => step?.kind === 'turn');
  const atStarts = await Promise.all([1, ...starts.map(({ seq }) => seq)].map(changed));
  expect(atStarts).toEqual([[], [], ['link.txt', 'try-1.txt']]);

  const engine = new Engine({});
  const { project } = world;
  const copy = await locateFile(engine, { ...inTask, path: 'try-2.txt' });
  expect([copy.isCopy, readFileSync(copy.path, 'latin1')]).toEqual([true, 'try\xff2']);
  expect(await locateFile(engine, { ...inTask, path: 'README.md' })).toEqual({
    path: join(project, 'README.md'),
    isCopy: false,
  });
  symlinkSync(world.notes, join(project, 'away'));
  for (const [file, refusal] of [
    [{ ...inTask, path: 'link.txt' }, 'is a link'],
    [{ ...inTask, path: 'gone.txt' }, "not in this run's copy"],
    [{ ...inTask, path: 'try-2.txt', isYours: true }, 'not in your project'],
    [{ ...inTask, path: '../notes/turns' }, 'outside the project'],
    [{ project, path: join(world.notes, 'turns') }, 'outside the project'],
    [{ project, path: 'away/turns' }, 'outside the project'],
  ])
    await expect(locateFile(engine, file)).rejects.toThrow(refusal);
  const paths = ['try-1.txt', 'link.txt', '../notes/turns', 'e.g'];
  expect(await existingFiles(engine, { ...inTask, paths })).toEqual(['try-1.txt']);
  await engine.close();
});

test("a flow's files are no part of the work when its agent takes them out of git", async () => {
  const world = makeWorld(FLOW);
  const { changed } = await atApproval(world, 'echo .ralph-flow > .gitignore; git rm -rq --cached .ralph-flow');
  expect(await changed()).toEqual(['.gitignore']);
});

test("a flow's files are no part of the work that the person went on with by hand", async () => {
  const world = makeWorld();
  world.write(FLOW);
  const { api, inTask, changed, sendBack } = await atApproval(world, 'echo made > made.txt');
  const { branch } = (await api.runs.get(inTask)).tasks[0];
  world.git(
    'update-ref',
    `refs/heads/${branch}`,
    world.git('commit-tree', '-p', branch, '-m', 'Mine', `${branch}^{tree}`),
  );
  await sendBack();
  expect(await changed()).toEqual(['made.txt']);
});
