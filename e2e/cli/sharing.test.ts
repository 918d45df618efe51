import { appendFileSync, readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { openPromise } from 'yauzl';
import { ZipFile } from 'yazl';
import { journalOf, runFolders, start } from '../support/cli';
import { BROKEN_SUM } from '../support/world';
import { connect } from './connect';
import { MEND_SUM, makeWorld, noteAppears, sideBranches, tasksRun, taskWorld } from './fixtures';

const SECRETS = ['tok-from-the-environment', 'value from dotenv', 'our-own-token'];

async function exportedRun() {
  const world = makeWorld({ ...BROKEN_SUM, '.gitignore': '.env\n' });
  world.write({ '.env': `\uFEFFGREETING="${SECRETS[1]}"\r\nPORT=3000\r\n` });
  Object.assign(world.env, { DEPLOY_TOKEN: SECRETS[0], RALPH_STUDIO_TOKEN: SECRETS[2] });
  const agent = world.agent(`printf 'split tok-from-'; sleep 0.2; echo 'the-environment!'; cat .env
${MEND_SUM}; echo "// $DEPLOY_TOKEN" >> sum.js; finish "Used $DEPLOY_TOKEN <b>"`);
  const { project } = world;
  const api = connect(world);
  await api.projects.configure({ project, settings: { agents: ['command'], agentCommand: agent } });
  const id = await api.runs.start({ project, task: `Make add() add\n\n${SECRETS[2]}` });
  await expect.poll(async () => (await api.runs.list({ project })).runs[0].status, { timeout: 30_000 }).toBe('done');
  appendFileSync(join(runFolders(world)[0], 'sessions/2/terminal.cast'), '[0.1,"o","torn of');
  const save = async (kind) =>
    (await api.sharing.export({ project, run: id, kind, file: join(world.dir, 'out') })).file;
  const file = await save('run');
  const zip = await openPromise(file);
  const parts = {};
  for await (const entry of zip.eachEntry()) parts[entry.fileName] = await text(await zip.openReadStreamPromise(entry));
  return { world, save, file, parts };
}

function zipped(parts, compress = true) {
  const zip = new ZipFile();
  for (const [name, content] of Object.entries(parts)) zip.addBuffer(Buffer.from(content), name, { compress });
  zip.end();
  return buffer(zip.outputStream);
}

/** For what no writer of ZIP files would write. */
const tampered = async (parts, from, to) =>
  Buffer.from((await zipped(parts, false)).toString('latin1').replaceAll(from, to), 'latin1');

test('an exported run has its secrets masked, and elsewhere it can be read but never acts', async () => {
  const { world, save, file, parts } = await exportedRun();
  const [cast, report] = [readFileSync(await save('session'), 'utf8'), readFileSync(await save('report'), 'utf8')];
  const everything = [...Object.values(parts), cast, report].join();
  for (const secret of [...SECRETS, 'tok-from-', 'the-environment']) expect(everything).not.toContain(secret);
  expect(report).toContain('**Outcome:** Done and verified');
  expect(report).toContain(world.git('rev-parse', '--short=7', 'HEAD'));
  expect(report).toContain('Used \\[masked\\] \\<b\\>');
  expect(report).toContain('tests: exit code 0');

  const other = makeWorld();
  const api = connect(other);
  const ref = await api.sharing.open({ file });
  expect(await api.sharing.open({ file })).toEqual(ref);
  expect(await api.sharing.opened()).toMatchObject([{ title: 'Make add() add', verified: true, project: ref.project }]);
  const { text } = await api.sessions.read({ ...ref, session: 2, offset: 0 });
  expect(text).toMatch(/split \[masked\]!.*GREETING="\[masked\]".*PORT=3000/s);
  expect(await api.sessions.prompt({ ...ref, session: 2 })).toContain('[masked]');
  const item = 'task-loop/task';
  expect((await api.runs.diff({ ...ref, item })).patch).toContain('+// [masked]');

  expect((await api.replay.diff({ ...ref, session: 2 })).patch).toContain('+// [masked]');

  // Cut off before its turn ended, this journal could be resumed, and it names a real project and agent.
  const lines = parts['journal.jsonl'].split('\n');
  const unfinished = lines.slice(
    0,
    lines.findIndex((line) => line.includes('"turn-ended"')),
  );
  writeFileSync(file, await zipped({ ...parts, 'journal.jsonl': `${unfinished.join('\n')}\n{"seq":` }));
  const cut = await api.sharing.open({ file });
  const refs = world.git('for-each-ref');
  for (const act of [
    () => api.runs.resume(cut),
    () => api.runs.retry({ ...cut, item }),
    () => api.runs.recover({ ...cut, item }),
    () => api.runs.undo(ref),
    () => api.stepIn.branch({ ...ref, session: 2 }),
    () => api.runs.start({ project: ref.project, task: 'Anything' }),
    () => api.projects.open({ project: ref.project }),
  ])
    await expect(act()).rejects.toThrow('can only be watched');
  await api.storage.delete(ref);
  expect([world.turns(), world.git('for-each-ref')]).toEqual([['task'], refs]);
  expect(journalOf(other)[0].spec).toMatchObject({
    id: cut.run,
    project: cut.project,
    repository: { root: cut.project },
  });
});

test('a corrupt, oversized, expanding or escaping file is refused with the reason, and leaves nothing', async () => {
  const { world, file, parts } = await exportedRun();
  const api = connect(world);

  const files = [
    ['cut short', readFileSync(file).subarray(0, 900)],
    ['not a run that Ralph Studio exported', zipped({ 'a.txt': 'Hello' })],
    ['does not match its checksum', tampered(parts, 'PORT=3000', 'PORT=3001')],
    ['outside its own folder', tampered({ ...parts, 'up/escaped': 'x' }, 'up/escaped', '../escaped')],
    ['hundreds of times its size', zipped({ ...parts, 'sessions/1/terminal.cast': ' '.repeat(65 * 2 ** 20) })],
    [
      'newer Ralph Studio exported it',
      zipped({ ...parts, 'manifest.json': '{"format":"ralph-studio-run","version":2}' }),
    ],
    [
      'record of the run is damaged',
      zipped({ ...parts, 'journal.jsonl': parts['journal.jsonl'].replace('"seq":2', '"seq":9') }),
    ],
    ['terminal.cast, it does not begin', zipped({ ...parts, 'sessions/1/terminal.cast': 'Hello\n' })],
  ];
  for (const [reason, bytes] of files) {
    writeFileSync(file, await bytes);
    await expect(api.sharing.open({ file })).rejects.toThrow(reason);
  }
  truncateSync(file, 2 ** 32 + 1);
  await expect(api.sharing.open({ file })).rejects.toThrow('out.ralphrun: it is larger than the limit of 4 GB.');
  expect(await api.sharing.opened()).toEqual([]);
  expect(readdirSync(world.data, { recursive: true }).filter((path) => /escaped|opening/.test(path))).toEqual([]);
});

test('deleting a run keeps its unlanded work on branches, and can be undone', async () => {
  const world = taskWorld(['A', 'B']);
  const agent = world.agent('echo precious > $RALPH_ITEM.txt; touch "$NOTES/$RALPH_ITEM"; await_note go');
  const going = start(world, tasksRun(agent));
  await Promise.all([noteAppears(world, 'A'), noteAppears(world, 'B')]);
  const { runs, storage } = connect(world);
  const { project } = world;
  const ref = { project, run: (await runs.list({ project })).runs[0].id };
  await expect(storage.delete(ref)).rejects.toThrow('still going');
  going.child.kill('SIGKILL');
  await going.done;
  expect((await storage.read({ project })).bytes[ref.run]).toBeGreaterThan(1000);

  await storage.delete(ref);
  expect((await runs.list({ project })).runs).toEqual([]);
  expect(sideBranches(world).map((branch) => world.git('show', `${branch}:${branch.at(-1)}.txt`))).toEqual([
    'precious',
    'precious',
  ]);

  await storage.restore(ref);
  expect((await runs.list({ project })).runs).toMatchObject([{ status: 'stopped', resumable: true }]);
  await storage.delete(ref);
  expect((await storage.read({ project })).deleted).toMatchObject([{ id: ref.run }]);
  await storage.emptyTrash({ project });
  await expect(storage.restore(ref)).rejects.toThrow('no longer in the trash');
  expect(sideBranches(world)).toHaveLength(2);
});
