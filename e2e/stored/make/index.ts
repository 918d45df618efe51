// Stores what a release leaves on disk, and what it shows of that: npm run store -- CHECKOUT NAME [SCENARIO...]
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { shownOfExport, shownOfRecords, shownOfRun, shownOfRuns, shownOfTemplate } from '../../support/shown';
import { ARCHIVE, filesIn, STORED } from '../../support/stored';
import { root, World } from '../../support/world';
import { Release } from './release';
import { SCENARIOS } from './scenarios';

const NEUTRAL_ROOT = '/tmp/ralph-stored';
const EXPORTED = 'tasks-finished';
const LEFT_OUT = ['./home', '*.sample', './notes/prompt-*', './notes/held-*'];

const [checkout, name, ...chosen] = process.argv.slice(2);
assert(checkout && name, 'Give the folder of a built checkout of the release, and a name for it.');
const release = await Release.load(realpathSync(checkout));
const { code } = release;
const folder = join(STORED, name);
for (const each of [folder, NEUTRAL_ROOT]) mkdirSync(each, { recursive: true });
process.env.TMPDIR = NEUTRAL_ROOT;

function requireNeutral(file: string, text: string) {
  for (const path of [root, release.folder, dirname(process.execPath)])
    assert(!text.includes(path), `${file} names ${path}`);
}

function saveShown(name: string, world: World, shown: object) {
  const text = `${JSON.stringify({ madeIn: world.dir, shown })}\n`;
  requireNeutral(name, text);
  writeFileSync(join(folder, `${name}.json`), text);
}

function pack(name: string, world: World) {
  world.write({ later: '', 'later-turns': '' }, world.notes);
  for (const file of filesIn(world.dir).filter((each) => !each.endsWith('.sample')))
    requireNeutral(file, readFileSync(file, 'latin1'));
  const flags = [
    '--sort=name',
    '--owner=0',
    '--group=0',
    '--numeric-owner',
    ...LEFT_OUT.map((each) => `--exclude=${each}`),
  ];
  const archive = execFileSync('tar', ['-c', ...flags, '-C', world.dir, '.'], { maxBuffer: 2 ** 26 });
  writeFileSync(join(folder, name + ARCHIVE), gzipSync(archive, { level: 9 }));
}

/** The files are opened in another world, as by someone who was sent them. */
async function share(world: World) {
  const { project } = world;
  const [run, template] = ['exported.ralphrun', 'exported.ralph-template.json'].map((file) => join(folder, file));
  await release.withApi(world, async (api) => {
    await api.sharing.export({ project, run: (await api.runs.list({ project })).runs[0].id, kind: 'run', file: run });
    await api.templates.clone({ project, template: 'tdd-implementation', name: 'ours' });
    await api.builder.export({ project, template: 'ours', to: template });
  });
  const other = new World();
  await release.withApi(other, async (api) => {
    saveShown('exported-run', other, await shownOfExport(code, api, other, run));
    saveShown('exported-template', other, await shownOfTemplate(api, other, template));
  });
  other.dispose();
}

for (const scenario of chosen.length ? chosen : Object.keys(SCENARIOS)) {
  console.log(scenario);
  const world = await SCENARIOS[scenario](release);
  // Before anything is shown, because looking at a run writes git objects and clears a dead engine's claim.
  pack(scenario, world);
  await release.withApi(world, async (api) => {
    const shown = await shownOfRuns(code, api, world);
    if (scenario !== 'records') return saveShown(scenario, world, shown);
    const records = await shownOfRecords(code, api, world);
    const ref = { project: world.project, run: records.deletedRuns[0].id };
    await api.storage.restore(ref);
    saveShown(scenario, world, { ...shown, records, restored: await shownOfRun(code, api, world, ref) });
  });
  if (scenario === EXPORTED) await share(world);
  world.dispose();
}
