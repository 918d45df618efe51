// A flow's own files, as the person reads and edits them. Paths start at the flow's folder.

import { statSync } from 'node:fs';
import { posix } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ConfigText, FileText, FlowFileEntry, SaveOutcome } from '../../core/api/flows';
import { findLoop } from '../../core/flow/find-loop';
import type { Loop } from '../../core/flow/flow';
import { findsOwnWork, runsStages } from '../../core/flow/source';
import { appendTasks } from '../../core/formats/tasks';
import { setYamlText } from '../../core/formats/yaml-edit';
import { LIMITS } from '../../core/limits';
import { orProblem, Problem } from '../../core/problem';
import { inside, relativeWithin, sizeOf } from '../system/files';
import { type Entry, entriesIn, filesBelow } from '../system/folders';
import { requireFit, save } from '../system/stored';
import { readVersioned, saveVersioned } from '../system/versioned-text';
import { CONFIG_FILE, configLabel, type LoadedFlow, loadFlow, locateFlow, pathInFlow, readConfig } from './load';

const REFILL_MS = 100;

export interface FlowPlace {
  project: string;
  flow: string;
}

export function listFlowFiles(folder: string, loaded?: LoadedFlow): FlowFileEntry[] {
  const describe = describerOf(loaded);
  return filesBelow(folder)
    .filter((path) => !/(^|\/)\.|\.tmp-\w+$/.test(path))
    .map(describe);
}

/** Tells what part a file plays in the flow. */
export function describerOf(loaded?: LoadedFlow): (path: string) => FlowFileEntry {
  const known = new Map<string, Omit<FlowFileEntry, 'path'>>();
  const folders: [folder: string, loop: Loop][] = [];
  for (const loop of loaded?.flow.loops ?? []) {
    const { flow, file } = loaded as LoadedFlow;
    const note = (kind: FlowFileEntry['kind'], path?: string, generated = false): void => {
      if (path) known.set(pathInFlow(flow, path), { kind, loop: loop.key, generated });
    };
    for (const path of file.loops[loop.key]?.data_files ?? []) note('items', `${flow.folder}/${path}`);
    for (const path of [loop.taskFile, ...loop.stages.map((stage) => stage.produces?.file)]) note('items', path);
    note('tracker', loop.tracker, !findsOwnWork(loop) && flow.views.includes('trackers'));
    note('prompt', loop.promptFile);
    folders.push([posix.dirname(pathInFlow(flow, loop.promptFile)), loop]);
  }
  known.set(CONFIG_FILE, { kind: 'config', generated: false });

  return (path) => {
    const [folder = '', loop] = folders.find(([each]) => each === '.' || path.startsWith(`${each}/`)) ?? [];
    const isDocument =
      loop !== undefined && runsStages(loop) && posix.dirname(path) === posix.join(folder, 'documents');
    return {
      path,
      kind: isDocument ? 'document' : 'other',
      loop: loop?.key,
      generated: isDocument,
      ...known.get(path),
    };
  };
}

export function listFlowFolder({ project, flow }: FlowPlace, path: string): Entry[] {
  return entriesIn(inside(locateFlow(project, flow), path));
}

export function readFlowConfig({ project, flow }: FlowPlace): ConfigText {
  return { label: configLabel(flow), text: readConfig(locateFlow(project, flow), configLabel(flow)) };
}

function readFlowFile({ project, flow }: FlowPlace, path: string): FileText {
  return readVersioned(locateFlow(project, flow), path, LIMITS.taskFileBytes);
}

/** Most programs save by emptying a file and then filling it. */
export function isBeingRefilled(location: string): boolean {
  const stats = statSync(location, { throwIfNoEntry: false });
  return stats?.size === 0 && Math.abs(Date.now() - stats.mtimeMs) < REFILL_MS;
}

/** For a file that is shown while others write it, which must not flash empty. */
export async function readLiveFile(place: FlowPlace, path: string): Promise<FileText> {
  const deadline = Date.now() + REFILL_MS;
  let file = readFlowFile(place, path);
  const location = inside(locateFlow(place.project, place.flow), path);
  while (!file.content && Date.now() < deadline && (isBeingRefilled(location) || sizeOf(location) > 0)) {
    await sleep(2);
    file = readFlowFile(place, path);
  }
  return file;
}

export function saveEdit(place: FlowPlace, path: string, edited: string, version?: string): SaveOutcome {
  if (version === undefined) {
    writeFlowFile(place, path, edited);
    return { saved: true, file: readFlowFile(place, path) };
  }
  return saveVersioned(
    () => readFlowFile(place, path),
    (content) => writeFlowFile(place, path, content),
    edited,
    version,
  );
}

/** Refuses a text that could not be read back, or that would break the flow. */
function writeFlowFile({ project, flow }: FlowPlace, path: string, content: string): void {
  const folder = locateFlow(project, flow);
  const real = inside(folder, path);
  const { loaded } = orProblem(() => ({ loaded: loadFlow(project, flow) }));
  const { kind } = describerOf(loaded)(relativeWithin(folder, real) ?? path);
  const limit = kind === 'config' ? LIMITS.configBytes : kind === 'prompt' ? LIMITS.promptBytes : LIMITS.taskFileBytes;
  requireFit(path, content, limit);
  if (kind === 'config') loadFlow(project, flow, content);
  save(real, content);
}

export function addItem(place: FlowPlace, loopName: string, title: string, text: string): string {
  const { flow } = loadFlow(place.project, place.flow);
  const { taskFile, idPrefix, name } = findLoop(flow, loopName);
  if (!taskFile) throw new Problem(`The loop "${name}" has no list of tasks to add to.`);
  if (!title.trim()) throw new Problem('Give the task a title.');
  const { path, content } = readFlowFile(place, pathInFlow(flow, taskFile));
  const added = appendTasks(taskFile, content, [{ title: title.trim(), text: text.trim(), needs: [] }], idPrefix);
  writeFlowFile(place, path, added.text);
  return added.ids[0] ?? '';
}

export function setModel(place: FlowPlace, loopName: string, model: string | null): void {
  const { key } = findLoop(loadFlow(place.project, place.flow).flow, loopName);
  const source = readFlowConfig(place).text;
  const edited = setYamlText(source, ['loops', key], 'model', model?.trim() || undefined);
  if (edited !== source) writeFlowFile(place, CONFIG_FILE, edited);
}
