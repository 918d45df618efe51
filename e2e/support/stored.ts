// The worlds in e2e/stored, each as a release left it. `npm run store` makes them.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { root, type World } from './world';

export const STORED = join(root, 'e2e', 'stored');
export const ARCHIVE = '.tar.gz';

export const scenariosOf = (release: string) =>
  readdirSync(join(STORED, release))
    .filter((name) => name.endsWith(ARCHIVE))
    .map((name) => name.slice(0, -ARCHIVE.length));

export const releasesWithRuns = () =>
  readdirSync(STORED, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && scenariosOf(entry.name).length > 0)
    .map((entry) => entry.name);

export const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));

/** Puts the world's stand-ins for agent CLIs before the real ones. */
export function preferStandIns(world: World) {
  world.env.PATH = [join(world.dir, 'bin'), world.env.PATH].join(delimiter);
}

/** As the releases named a project's folder in `projects`. Not imported, so that a change there is noticed. */
const projectId = (path: string) => createHash('sha256').update(path).digest('hex').slice(0, 16);

const projectIds = (dir: string) => ['my project', 'data/Opened replays'].map((path) => projectId(join(dir, path)));

/** Changes a text that names the world in `from` into one that names this world. */
function mover(from: string, world: World) {
  const ids = projectIds(world.dir);
  return (text: string) =>
    projectIds(from).reduce((moved, id, at) => moved.replaceAll(id, ids[at]), text.replaceAll(from, world.dir));
}

/** What the releases said, and what is said of the same thing now. Each matches up to the end of a JSON string. */
const REWORDED: [RegExp, string][] = [
  [/Checking: make test"/g, 'Checking: Tests"'],
  [/Checkpoint: planning_complete"/g, 'Checkpoint: Planning complete"'],
  [/Checkpoint: iteration_(\d)"/g, 'Checkpoint: Try $1"'],
  [/Checkpoint: review_complete"/g, 'Checkpoint: Review complete"'],
  [/Checkpoint: commit_ready"/g, 'Checkpoint: Ready to save"'],
  [/(Checking|with the latest work): (node test\.js|test ! -e broken)"/g, '$1: Your check"'],
  [/Landed 1 commit on main"/g, 'Added to your project"'],
  [/Landed 1 commit on ralph\/[\w-]+"/g, 'Kept apart"'],
  [/The work lands on ralph\/[\w-]+"/g, 'The work is kept apart"'],
  [/Its work is kept on the branch ralph\/[\w/-]+"/g, 'Its work is kept"'],
  [/Undone by commit \w+"/g, 'Undone"'],
  [/(Handed on \d) item(s? to \w+")/g, '$1 task$2'],
  [/too stayed uncommitted"/g, 'too stayed out of the history"'],
  [/The files after this turn have not been kept yet\."/g, 'The files after this try have not been kept yet."'],
  [
    /The repository no longer holds the files of this turn\."/g,
    'The project’s history no longer holds the files of this try."',
  ],
  [/This run had no git repository, (so its changes are not kept\.")/g, 'This run had no history to save to, $1'],
];

/** What the release showed of `name`, with this world's paths and today's words. */
export function readShown(release: string, name: string, world: World) {
  const text = readFileSync(join(STORED, release, `${name}.json`), 'utf8');
  const reworded = REWORDED.reduce((said, [then, now]) => said.replace(then, now), text);
  return JSON.parse(mover(JSON.parse(text).madeIn, world)(reworded)).shown;
}

/** Unpacks a scenario into a world that has no repository yet, as if the release had run there. */
export function restore(release: string, name: string, world: World) {
  const { madeIn } = JSON.parse(readFileSync(join(STORED, release, `${name}.json`), 'utf8'));
  const move = mover(madeIn, world);
  execFileSync('tar', ['-xzf', join(STORED, release, name + ARCHIVE), '--no-same-owner', '-C', world.dir]);
  const projects = join(world.data, 'projects');
  for (const id of readdirSync(projects)) renameSync(join(projects, id), join(projects, move(id)));

  const files = filesIn(world.dir);
  for (const file of files.filter((each) => !each.includes('/.git/objects/'))) {
    const text = readFileSync(file, 'latin1');
    if (!text.includes('\0') && move(text) !== text) writeFileSync(file, move(text), 'latin1');
  }
  // An index knows its files by their inodes and times, which unpacking has changed.
  const worktrees = files.filter((file) => file.endsWith('/.git')).map(dirname);
  if (existsSync(join(world.project, '.git')))
    for (const checkout of [world.project, ...worktrees])
      world.git('-C', checkout, 'update-index', '-q', '--unmerged', '--refresh');
  preferStandIns(world);
}
