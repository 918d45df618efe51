// Opening, saving and sharing in the builder, through the window's procedures.
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { writeFileSync as writeAtomically } from 'atomically';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { afterSave, type Edit } from '../../src/core/builder/draft';
import { applyEdit } from '../../src/core/builder/edit';
import { inspect } from '../../src/core/builder/inspect';
import { plainText } from '../../src/core/formats/line-ends';
import { loadTemplate } from '../../src/main/flows/load';
import { root } from '../support/world';
import { dice, editFrom } from './builder-edits';
import { connect } from './connect';
import { eventually, leaveNote, makeWorld, noteAppears } from './fixtures';
import { filesOf, OLD, OLD_CONFIG, OLD_FLOW } from './server-fixtures';

vi.mock('atomically', { spy: true });

const TEMPLATES = '.ralph-flow/.templates';
const BUILT_IN = readdirSync(join(root, 'templates'));
const asOnWindows = (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;

function builderIn(files = {}) {
  const world = makeWorld(files);
  const [api, { project }] = [connect(world), world];
  const open = (kind: 'flow' | 'template', name?: string) => api.builder.open({ project, kind, name });
  const save = ({ draft, base }, edits: Edit[] = [], options = {}) =>
    api.builder.save({ project, base, draft: edits.reduce(applyEdit, draft), ...options });
  return { world, api, project, open, save };
}

test("opening and saving leaves every byte of each built-in's clone, and of RalphFlow's files", async () => {
  const windows = Object.entries(OLD_FLOW).map(([path, text]) => [
    path.replace('/old/', '/windows/'),
    asOnWindows(text),
  ]);
  const { world, api, project, open, save } = builderIn({ ...OLD_FLOW, ...Object.fromEntries(windows) });
  for (const template of BUILT_IN) await api.templates.clone({ project, template, name: `my-${template}` });
  const before = filesOf(world);
  for (const [kind, name] of [
    ['flow', 'old'],
    ['flow', 'windows'],
    ...BUILT_IN.map((each) => ['template', `my-${each}`]),
  ]) {
    const opened = await open(kind, name);
    expect(inspect(opened.draft).problems).toEqual([]);
    expect(await save(opened)).toEqual({ status: 'saved', opened });
    // An editor hands back plain text.
    await save(opened, [{ kind: 'yaml', text: plainText(opened.draft.yaml) }]);
    const there = await save(opened, [{ kind: 'set', key: 'note', value: 'a\nb' }]);
    await save(there.opened, [{ kind: 'set', key: 'note' }]);
  }
  expect(filesOf(world)).toEqual(before);
  await expect(open('template', 'research')).rejects.toThrow('Clone it');
});

test('any sequence of edits saves and loads to the same flow', async () => {
  const old = Object.entries(OLD_FLOW).map(([path, text]) => [
    path.replace(OLD, `${TEMPLATES}/old${path.endsWith('.yaml') ? '' : '/loops'}`),
    text,
  ]);
  const { api, project, open, save } = builderIn(Object.fromEntries(old));
  const [folder, seen] = [join(project, TEMPLATES, 'subject'), { saved: 0, refused: 0 }];
  const starts = [
    ...BUILT_IN.map((name) => join(root, 'templates', name)),
    ...Array(3).fill(join(project, TEMPLATES, 'old')),
  ];
  const sittings = fc.array(fc.array(dice, { minLength: 3, maxLength: 10 }), { minLength: 2, maxLength: 2 });
  const property = fc.asyncProperty(fc.noBias(fc.constantFrom(...starts)), sittings, async (start, rolls) => {
    rmSync(folder, { recursive: true, force: true });
    cpSync(start, folder, { recursive: true });
    for (const sitting of rolls) {
      const opened = await open('template', 'subject');
      for (const { origin } of Object.values(opened.draft.loops))
        writeFileSync(join(folder, 'loops', origin, 'mark'), origin);
      const draft = sitting.reduce((each, roll) => applyEdit(each, editFrom(each, roll)), opened.draft);
      const { outline, problems } = inspect(draft);
      const errors = problems.filter(({ severity }) => severity === 'error');
      // No edit leaves a reference dangling, but settings can contradict one another.
      expect(errors.filter(({ message }) => /does not exist|two stages|is missing/.test(message))).toEqual([]);
      if (errors.length) {
        seen.refused += 1;
        await expect(save({ ...opened, draft })).rejects.toThrow(errors[0].message);
        continue;
      }
      seen.saved += 1;
      const { draft: saved } = (await save({ ...opened, draft })).opened;
      expect(saved.yaml).toBe(draft.yaml);
      expect({ ...loadTemplate(folder).flow, name: 'subject' }).toEqual(outline.flow);
      const folders = outline.flow.loops.map(({ key }) => saved.loops[key].origin);
      expect(readdirSync(join(folder, 'loops')).sort()).toEqual(folders);
      const marks = folders.map((each) => join(folder, 'loops', each, 'mark'));
      expect(marks.map((mark) => (existsSync(mark) ? readFileSync(mark, 'utf8') : undefined))).toEqual(
        outline.flow.loops.map(({ key }) => draft.loops[key].origin),
      );
    }
  });
  await fc.assert(property, { seed: 20261225, numRuns: 25, endOnFailure: true });
  expect(seen.saved).toBeGreaterThan(seen.refused * 5);
  expect((await api.templates.list({ project })).filter(({ problem }) => problem)).toEqual([]);
});

test('reordering and renaming take along all that a folder holds, and a deleted loop can be had back', async () => {
  const { world, api, project, open, save } = builderIn({
    ...OLD_FLOW,
    [`${OLD}/ralphflow.yaml`]: asOnWindows(OLD_CONFIG),
    [`${OLD}/01-tasks-loop/prompt.md`]: asOnWindows('Read ../00-story-loop/stories.md,\nnot 100-story-loop.\n'),
    [`${OLD}/01-tasks-loop/check.sh`]: '#!/bin/sh\n',
    [`${OLD}/NOTES.txt`]: 'Mine',
    '.ralph-flow/.archives/old/2026-01-02_10-00/x.md': '',
  });
  symlinkSync('phases/one.md', join(project, OLD, '01-tasks-loop/latest.md'));
  const changes = [];
  const stop = new AbortController();
  const watching = api.flows.watch({ project }, { signal: stop.signal }).then(async (stream) => {
    for await (const change of stream) changes.push(change);
  });
  onTestFinished(() => {
    stop.abort();
    return watching;
  });
  await eventually(() => changes.length).toBeGreaterThan(0);

  const first = await open('flow', 'old');
  const edits: Edit[] = [
    { kind: 'move', loop: 'tasks-loop', index: 0 },
    { kind: 'rename', name: 'shop' },
  ];
  const { opened, trashed } = await save(first, edits);
  expect(trashed).toBeUndefined();
  expect(readdirSync(join(project, '.ralph-flow')).sort()).toEqual(['.archives', 'shop']);
  const files = filesOf(world, '.ralph-flow/shop');
  expect(files).toMatchObject({
    'NOTES.txt': 'Mine',
    '00-tasks-loop/prompt.md': asOnWindows('Read ../01-story-loop/stories.md,\nnot 100-story-loop.\n'),
    '00-tasks-loop/tracker.md': OLD_FLOW[`${OLD}/01-tasks-loop/tracker.md`],
    '01-story-loop/stories.md': OLD_FLOW[`${OLD}/00-story-loop/stories.md`],
  });
  for (const kept of [
    '\uFEFF# Made long ago\r\n',
    '   # cheap\r\n',
    'data_file: 01-story-loop/stories.md}',
    'lock: {file: 00-tasks-loop/.tracker-lock, type: echo,',
  ])
    expect(files['ralphflow.yaml']).toContain(kept);
  expect(world.read('.ralph-flow/shop/00-tasks-loop/latest.md')).toBe('Notes\n');
  expect(statSync(join(project, '.ralph-flow/shop/00-tasks-loop/check.sh')).mode & 0o777).toBe(0o755);
  expect(await api.flows.archives({ project, flow: 'shop' })).toHaveLength(1);

  // Undo reaches back past a save.
  const undone = await save({
    ...opened,
    draft: afterSave(first.draft, edits.reduce(applyEdit, first.draft), opened.draft),
  });
  expect(world.read(`${OLD}/01-tasks-loop/phases/one.md`)).toBe('Notes\n');

  // The flow's page goes on following a folder that was replaced.
  const isReported = (file: string) =>
    eventually(() => changes.some(({ flow, path }) => flow === 'old' && path === file)).toBe(true);
  await isReported('01-tasks-loop/phases/one.md');
  changes.length = 0;
  const described = await save(undone.opened, [{ kind: 'set', key: 'description', value: 'New' }]);
  await isReported('ralphflow.yaml');
  world.write({ [`${OLD}/01-tasks-loop/phases/two.md`]: 'More' });
  await isReported('01-tasks-loop/phases/two.md');
  const deleted = await save(described.opened, [{ kind: 'delete', loop: 'story-loop' }]);
  expect(readdirSync(join(project, OLD)).sort()).toEqual(['00-tasks-loop', 'NOTES.txt', 'ralphflow.yaml']);
  expect(await api.trash.list({ project })).toEqual([{ ...deleted.trashed, note: 'before 00-story-loop was deleted' }]);
  expect(await api.trash.restore({ project, id: deleted.trashed.id })).toBe('old-2');
  expect(world.read('.ralph-flow/old-2/00-story-loop/stories.md')).toContain('Sell things.');
});

test('a refused name, a full disk and a crash each leave the old template whole', async () => {
  const { world, api, project, open, save } = builderIn();
  for (const name of ['mine', 'other']) await api.templates.clone({ project, template: 'research', name });
  const [opened, before] = [await open('template', 'mine'), filesOf(world)];
  const move: Edit = { kind: 'move', loop: 'story-loop', index: 0 };
  for (const [name, why] of [
    ['Other', 'already'],
    ['research', 'built-in'],
    ['../out', 'only letters'],
    ['', 'empty'],
  ])
    await expect(save(opened, [move, { kind: 'rename', name }])).rejects.toThrow(why);
  await expect(save({ draft: opened.draft })).rejects.toThrow('already');
  await expect(
    save(opened, [{ kind: 'set', loop: 'story-loop', key: 'tracker', value: 'a/../../../x.md' }]),
  ).rejects.toThrow('outside');
  vi.mocked(writeAtomically).mockImplementationOnce(() => writeFileSync('/dev/full', 'x'));
  await expect(save(opened, [move])).rejects.toThrow('the disk is full');
  expect(filesOf(world)).toEqual(before);

  const work = join(project, TEMPLATES, '.replacing-mine');
  mkdirSync(join(work, 'new'), { recursive: true });
  renameSync(join(project, TEMPLATES, 'mine'), join(work, 'old'));
  expect(await open('template', 'mine')).toEqual(opened);
  expect(filesOf(world)).toEqual(before);
  await save(opened, [move, { kind: 'rename', name: 'Mine' }]);
  expect(readdirSync(join(project, TEMPLATES)).sort()).toEqual(['Mine', 'other']);
});

test('a change on disk meanwhile is offered, and kept even when it is overwritten', async () => {
  const { world, api, project, open, save } = builderIn(OLD_FLOW);
  const opened = await open('flow', 'old');
  const edit: Edit = { kind: 'prompt', loop: 'story-loop', text: 'Mine\n' };
  world.write({ [`${OLD}/00-story-loop/prompt.md`]: 'Theirs\n', [`${OLD}/00-story-loop/tracker.md`]: 'Newer\n' });
  const { status, onDisk } = await save(opened, [edit]);
  expect([status, onDisk.draft.loops['story-loop'].prompt]).toEqual(['changed-on-disk', 'Theirs\n']);
  expect(world.read(`${OLD}/00-story-loop/prompt.md`)).toBe('Theirs\n');

  const { trashed } = await save(opened, [edit], { overwrite: true });
  await api.trash.restore({ project, id: trashed.id });
  expect(filesOf(world)).toMatchObject({
    'old/00-story-loop/prompt.md': 'Mine\n',
    'old/00-story-loop/tracker.md': 'Newer\n',
    'old-2/00-story-loop/prompt.md': 'Theirs\n',
  });
});

test('a flow whose YAML is broken opens, and mending it costs no prompt', async () => {
  const { world, open, save } = builderIn({
    ...OLD_FLOW,
    [`${OLD}/ralphflow.yaml`]: OLD_CONFIG.replace('[build, verify]', '[build'),
  });
  const opened = await open('flow', 'old');
  await expect(save(opened)).rejects.toThrow(/Line \d+ of the YAML/);
  await save(opened, [
    { kind: 'yaml', text: OLD_CONFIG },
    { kind: 'rename', loop: 'story-loop', name: 'Ideas' },
  ]);
  expect(world.read(`${OLD}/00-ideas-loop/prompt.md`)).toBe(OLD_FLOW[`${OLD}/00-story-loop/prompt.md`]);
  expect(world.read(`${OLD}/00-ideas-loop/stories.md`)).toContain('Sell things.');
});

test('tasks flow through connected loops, and prompts that are saved during the run reach its next attempts', async () => {
  const { world, api, project, open, save } = builderIn();
  const agentCommand = world.agent(`cp "$NOTES/prompt-$RALPH_ITEM-$RALPH_VISIT" "$NOTES/$RALPHFLOW_LOOP"
case $RALPHFLOW_LOOP in plan-loop) await_note go; finish;; build-loop) finish;; *) report '{"status":"question","question":"Good?"}';; esac`);
  await api.projects.configure({
    project,
    settings: { ...(await api.projects.open({ project })).settings, agents: ['command'], agentCommand },
  });
  await save(await open('template'), [
    ...['Build', 'Plan', 'Review'].map((name): Edit => ({ kind: 'add-loop', name })),
    { kind: 'link', from: 'build-loop', to: 'review-loop' },
    { kind: 'link', from: 'plan-loop', to: 'build-loop' },
  ]);
  const flow = { project, flow: 'mine' };
  await api.flows.create({ project, template: 'my-flow', name: 'mine' });
  const opened = await open('flow', 'mine');
  await api.flows.run({ ...flow, task: 'Paint the shed' });
  await noteAppears(world, 'plan-loop');

  const reshape: Edit = { kind: 'rename', loop: 'review-loop', name: 'Judge' };
  await expect(save(opened, [reshape])).rejects.toThrow('This flow is running');
  const inode = () => statSync(join(project, '.ralph-flow/mine/01-build-loop/items.md')).ino;
  const inodeBefore = inode();
  const during = await save(opened, [
    { kind: 'prompt', loop: 'build-loop', text: 'Use green for {{TASK}}' },
    { kind: 'prompt', loop: 'build-loop', stage: 'work', text: 'Two coats.' },
  ]);
  expect([during.opened.run, inode()]).toEqual(['going', inodeBefore]);
  leaveNote(world, 'go');
  await eventually(async () => (await api.flows.get(flow)).unfinished?.status).toBe('waiting');
  expect(world.note('build-loop')).toMatch(/Use green for.*Paint the shed.*Two coats\./s);
  expect(world.note('review-loop')).toContain('Paint the shed');

  await eventually(async () => (await open('flow', 'mine')).run).toBe('unfinished');
  expect(await save(during.opened, [reshape])).toMatchObject({ status: 'unfinished-run' });
  expect((await save(during.opened, [reshape], { endRun: true })).opened.run).toBeUndefined();
  expect(world.read('.ralph-flow/mine/02-judge-loop/items.md')).toContain('Paint the shed');
});

test('an exported template comes back whole, shows its commands first, and stays in its folder', async () => {
  const { world, api, project, open, save } = builderIn();
  await api.templates.clone({ project, template: 'verified-task', name: 'mine' });
  await save(await open('template', 'mine'), [
    { kind: 'set', loop: 'task-loop', stage: 'work', key: 'check', value: './go.sh --all' },
  ]);
  const [mine, bytes] = [join(project, TEMPLATES, 'mine'), Buffer.from([255, 0, 254])];
  world.write({ 'loops/go.sh': '#!/bin/sh\n', 'loops/notes.md': asOnWindows('a\nb\n') }, mine);
  writeFileSync(join(mine, 'logo.bin'), bytes);
  const to = join(world.notes, 'mine.json');
  await api.builder.export({ project, template: 'mine', to });
  const content = world.note('mine.json');
  const before = filesOf(world);

  const preview = await api.builder.previewImport({ project, content: asOnWindows(content) });
  expect(preview).toMatchObject({ name: 'mine-2', commands: ['./go.sh --all'] });
  expect(preview.files).toContainEqual({ path: 'loops/go.sh', executable: true });
  const bundle = JSON.parse(content);
  const withFiles = (...files: object[]) => JSON.stringify({ ...bundle, files: [...bundle.files, ...files] });
  const strays = ['../x', 'loops/../../x', join(world.dir, 'x'), '..\\x', 'C:x', '.git/config', 'a/.. /x', ''];
  for (const [refused, why] of [
    ...strays.map((path) => [withFiles({ path, text: '' }), 'cannot hold a file']),
    [withFiles({ path: 'RALPHFLOW.yaml', text: '' }), 'twice'],
    [withFiles({ path: 'logo.bin/x', text: '' }), 'Cannot unpack'],
    [withFiles({ path: 'big', text: 'x'.repeat(5 * 2 ** 20) }), '5 MB'],
    [withFiles(...Array.from({ length: 1000 }, (_, at) => ({ path: `${at}`, text: '' }))), '1000 files'],
    [withFiles({ path: 'x' }), 'damaged'],
    [content.replace('tracker: 00-task-loop', 'tracker: ../../..'), 'outside'],
    [content.slice(0, 200), 'damaged'],
    [JSON.stringify({ ...bundle, version: 2 }), 'newer'],
    ['null', 'not a template'],
  ]) {
    await expect(api.builder.previewImport({ project, content: refused })).rejects.toThrow(why);
    await expect(api.builder.import({ project, content: refused, name: 'new' })).rejects.toThrow(why);
  }
  await expect(api.builder.import({ project, content, name: 'mine' })).rejects.toThrow('already');
  expect(filesOf(world)).toEqual(before);

  await api.builder.import({ project, content, name: 'copy' });
  const original = filesOf(world, `${TEMPLATES}/mine`);
  expect(filesOf(world, `${TEMPLATES}/copy`)).toEqual({
    ...original,
    'ralphflow.yaml': original['ralphflow.yaml'].replace('mine', 'copy'),
  });
  expect(readFileSync(join(project, TEMPLATES, 'copy/logo.bin'))).toEqual(bytes);
  expect(statSync(join(project, TEMPLATES, 'copy/loops/go.sh')).mode & 0o100).toBe(0o100);

  symlinkSync(join(project, 'README.md'), join(mine, 'private.md'));
  await expect(api.builder.export({ project, template: 'mine', to })).rejects.toThrow('private.md cannot be shared');
});

test('a template for all projects is offered in each, gives way to their own, and can be moved and restored', async () => {
  const { world, api, project, open, save } = builderIn();
  const other = world.notes;
  const custom = async (where: string) =>
    (await api.templates.list({ project: where })).filter(({ type }) => type === 'custom');
  await api.templates.clone({ project, template: 'research', name: 'ours' });
  const own = await open('template', 'ours');
  const { opened } = await save({ ...own, draft: { ...own.draft, forAllProjects: true } }, [
    { kind: 'position', points: { 'discovery-loop': { x: -40, y: 300.4 } } },
    { kind: 'rename', loop: 'discovery-loop', name: 'Look' },
    {
      kind: 'set',
      loop: 'look-loop',
      stage: inspect(own.draft).outline.flow.loops[0].stages[0].name,
      key: 'check',
      value: 'make mine',
    },
  ]);
  expect(existsSync(join(project, TEMPLATES, 'ours'))).toBe(false);
  expect(await custom(other)).toMatchObject([{ name: 'ours', forAllProjects: true }]);

  await api.flows.create({ project: other, template: 'ours', name: 'mine' });
  await expect(api.flows.run({ project: other, flow: 'mine' })).rejects.toThrow('commands that you have not seen');

  const to = join(world.dir, 'ours.json');
  await api.builder.export({ project: other, template: 'ours', to });
  const content = readFileSync(to, 'utf8');
  await api.builder.import({ project: other, content, name: 'ours' });
  expect(await custom(other)).toMatchObject([{ name: 'ours', forAllProjects: undefined, overrides: true }]);
  const imported = await api.builder.open({ project: other, kind: 'template', name: 'ours' });
  expect(inspect(imported.draft).outline.loops['look-loop'].values.position).toEqual([-40, 300]);
  await expect(
    api.builder.save({ project: other, base: imported.base, draft: { ...imported.draft, forAllProjects: true } }),
  ).rejects.toThrow('already');

  const { id } = await api.templates.delete({ project, template: 'ours' });
  expect(await custom(project)).toEqual([]);
  await api.trash.restore({ project, id });
  await save({ ...opened, draft: { ...opened.draft, forAllProjects: undefined } });
  expect(await custom(project)).toMatchObject([{ name: 'ours', forAllProjects: undefined, overrides: undefined }]);
});
