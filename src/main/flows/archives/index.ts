import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Archive, FlowFileEntry } from '../../../core/api/flows';
import { trackerSourceOf } from '../../../core/flow/source';
import { blankTracker } from '../../../core/formats/tracker';
import { LIMITS } from '../../../core/limits';
import { orProblem, Problem } from '../../../core/problem';
import type { Engine } from '../../runs/engine';
import { inside, readText, relativeWithin } from '../../system/files';
import {
  copyFolder,
  createFolder,
  type Entry,
  entriesBelow,
  entriesIn,
  filesBelow,
  freeName,
} from '../../system/folders';
import { save } from '../../system/stored';
import { describerOf, type FlowPlace } from '../files';
import { FLOWS_FOLDER, type LoadedFlow, loadFlow, locateFlow } from '../load';
import { closeFlowRun } from '../runs';
import { openTemplate } from '../templates';

export const ARCHIVES_FOLDER = `${FLOWS_FOLDER}/.archives`;

/** A data file's title, and the comments after it that say how to fill it. */
const PREAMBLE = /^\s*(#[ \t](?![^\n]*[A-Z]-\d).*\s*)?(<!--[\s\S]*?-->\s*)*/;

export async function archiveFlow(engine: Engine, place: FlowPlace): Promise<Archive & { folder: string }> {
  const { project, flow } = place;
  const loaded = loadFlow(project, flow);
  await closeFlowRun(engine, project, flow);
  const [folder, parent] = [locateFlow(project, flow), archivesOf(place)];
  const timestamp = freeName(parent, localMinute());
  createFolder(join(parent, timestamp), (staged) => copyFolder(folder, staged));
  reset(project, folder, loaded);
  return { ...describe(parent, timestamp), folder: `${ARCHIVES_FOLDER}/${flow}/${timestamp}` };
}

export function listArchives(place: FlowPlace): Archive[] {
  const parent = archivesOf(place);
  return timestampsIn(parent)
    .reverse()
    .map((timestamp) => describe(parent, timestamp));
}

export function archiveFiles(place: FlowPlace, timestamp: string): Entry[] {
  return entriesBelow(locateArchive(place, timestamp));
}

export function readArchived(place: FlowPlace, timestamp: string, path: string): { path: string; content: string } {
  const folder = locateArchive(place, timestamp);
  if (relativeWithin(folder, join(folder, path)) === undefined)
    throw new Problem(`${path} lies outside the archive.`, 'forbidden');
  if (!filesBelow(folder).includes(path)) throw new Problem(`The archive has no file ${path}.`, 'not-found');
  return { path, content: readText(inside(folder, path), LIMITS.taskFileBytes, path) };
}

/** Archives outlive their flow. */
function archivesOf({ project, flow }: FlowPlace): string {
  if (!entriesIn(inside(project, ARCHIVES_FOLDER)).some(({ path }) => path === flow)) locateFlow(project, flow);
  return inside(project, `${ARCHIVES_FOLDER}/${flow}`);
}

function timestampsIn(parent: string): string[] {
  return entriesIn(parent).flatMap(({ path, isDirectory }) => (isDirectory && !path.startsWith('.') ? path : []));
}

export function locateArchive(place: FlowPlace, timestamp: string): string {
  const parent = archivesOf(place);
  if (timestampsIn(parent).includes(timestamp)) return join(parent, timestamp);
  const others = timestampsIn(parent).slice(-5).join(', ');
  throw new Problem(
    `The flow "${place.flow}" has no archive "${timestamp}".${others && ` Its newest: ${others}.`}`,
    'not-found',
  );
}

function localMinute(): string {
  const now = new Date();
  const local = new Date(now.getTime() - now.getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 16).replace('T', '_').replace(':', '-');
}

function describe(parent: string, timestamp: string): Archive {
  const folder = join(parent, timestamp);
  const files = filesBelow(folder);
  const texts = files
    .filter((path) => /\.md$/i.test(path) && !/(^|\/)(prompt|loop)\.md$/i.test(path))
    .map((path) => orProblem(() => ({ text: readText(inside(folder, path), LIMITS.taskFileBytes) })).text ?? '');
  const count = (prefix: string): number => {
    const heading = new RegExp(`(?<=^\\uFEFF?#{2,}[ \\t]+(\\[.\\] )?${prefix}-)\\d+`, 'gim');
    return new Set(texts.flatMap((text) => text.match(heading) ?? [])).size;
  };
  return { timestamp, summary: { storyCount: count('STORY'), taskCount: count('TASK') }, fileCount: files.length };
}

/** Each file goes back to what the template has. If that is gone, only its frame is kept. */
function reset(project: string, folder: string, loaded: LoadedFlow): void {
  const { template } = orProblem(() => ({ template: openTemplate(project, loaded.file.name) }));
  const directories = Object.values(loaded.file.loops).flatMap((loop) => loop.directories);
  const isOutput = ({ path, kind }: FlowFileEntry): boolean =>
    kind === 'document' ||
    (kind === 'other' &&
      posix.basename(path) !== '.gitkeep' &&
      directories.some((directory) => path.startsWith(posix.join(directory, '/'))));

  for (const entry of filesBelow(folder).map(describerOf(loaded))) {
    const { path, kind } = entry;
    if (kind !== 'tracker' && kind !== 'items' && !isOutput(entry)) continue;
    const loop = loaded.flow.loops.find(({ key }) => key === entry.loop);
    const source = loop && trackerSourceOf(loop);
    // A flow made by RalphFlow has the name of one of our templates, but not its files.
    const original = template && !(source && template.type === 'built-in') && join(template.folder, 'loops', path);
    if (original && existsSync(original)) save(inside(folder, path), readFileSync(original, 'utf8'));
    else if (isOutput(entry)) rmSync(join(folder, path));
    else {
      const text = readFileSync(inside(folder, path), 'utf8');
      const frame = kind === 'tracker' && blankTracker(text, source?.completion ?? '', source?.stageNames[0] ?? 'idle');
      save(inside(folder, path), frame || (PREAMBLE.exec(text)?.[0] ?? ''));
    }
  }
}
