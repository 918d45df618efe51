import { existsSync, mkdirSync, realpathSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import type { DraftOutcome } from '../../../core/api/builder';
import type { Inputs } from '../../../core/api/contract';
import type { Trashed } from '../../../core/api/trash';
import type { Draft } from '../../../core/builder/draft';
import { inspect } from '../../../core/builder/inspect';
import { nameProblem } from '../../../core/flow/names';
import { Problem } from '../../../core/problem';
import type { Engine } from '../../runs/engine';
import { inside } from '../../system/files';
import { copyFolder, createFolder, isTaken, replaceFolder } from '../../system/folders';
import { makePrivateFolder } from '../../system/private-files';
import { save } from '../../system/stored';
import { approveCommands } from '../approval';
import { ARCHIVES_FOLDER } from '../archives';
import { CONFIG_FILE, flowNames, loadFlow, loadFlowFolder, loadTemplate } from '../load';
import { closeFlowRun, shapeOf } from '../runs';
import { builtInNames, customNames } from '../templates';
import { copyToTrash, moveToTrash, parentOf } from '../trash';
import { addMissingFiles, arrangeFolders, saveTogether, textChanges } from './files';
import { folderOf, loopsFolder, readDraft, type StoredDraft } from './open';

type SaveRequest = Inputs['builder']['save'];

export async function saveDraft(engine: Engine, request: SaveRequest): Promise<DraftOutcome> {
  const { project, draft, base, overwrite, endRun } = request;
  const error = inspect(draft).problems.find(({ severity }) => severity === 'error');
  if (error) throw new Problem(`Line ${error.line} of the YAML: ${error.message}`);
  if (draft.forAllProjects && draft.kind === 'flow') throw new Problem('Only a template can be for all projects.');
  const parent = parentOf(project, draft);
  const runs = engine.runs(project);
  const names = draft.kind === 'flow' ? flowNames(project) : customNames(project);
  // One that was deleted meanwhile is saved as a new one.
  const stored = base && names.includes(base.name) ? readDraft(runs, project, draft.kind, base.name) : undefined;
  requireName(project, draft, stored?.draft);
  const isStale = stored !== undefined && stored.base.version !== base?.version;
  if (isStale && !overwrite) return { status: 'changed-on-disk', onDisk: stored };

  if (stored?.run && !fitsRun(draft, stored.draft)) {
    const limit = 'Prompts and settings can be saved, but not a change to its name, loops, stages or files';
    if (stored.run === 'going') throw new Problem(`This flow is running. ${limit}. Stop it first.`, 'conflict');
    const message = `This flow has an unfinished run. ${limit}, unless you give that run up. Its work stays, and the next run takes the open tasks from the start.`;
    if (!endRun) return { status: 'unfinished-run', message };
    await closeFlowRun(engine, project, stored.base.name);
    return saveDraft(engine, { ...request, endRun: false });
  }

  let trashed: Trashed | undefined;
  if (draft.forAllProjects) makePrivateFolder(parent);
  if (stored && parentOf(project, stored.draft) !== parent) trashed = move(engine.home, request, stored);
  else if (stored) trashed = replace(engine.home, request, stored, isStale);
  else createFolder(join(parent, draft.name), (staged) => write(draft, undefined, staged));
  return { status: 'saved', opened: readDraft(runs, project, draft.kind, draft.name), trashed };
}

function requireName(project: string, draft: Draft, current?: Draft): void {
  const { kind, name } = draft;
  const problem = name !== current?.name && nameProblem(name, kind === 'template' ? builtInNames() : []);
  if (problem) throw new Problem(problem);
  const isOwn = (parent: string): boolean =>
    name.toLowerCase() === current?.name.toLowerCase() && parent === parentOf(project, current);
  // A template for all projects would be hidden at once by this project's own.
  const parents = [parentOf(project, draft), parentOf(project, { kind, name })];
  if (parents.some((parent) => !isOwn(parent) && isTaken(parent, name)))
    throw new Problem(`There is a ${kind} called "${name}" already.`, 'conflict');
}

/** A run can go on while the places that its tasks stand at, and the files that it works from, stay as they are. */
function fitsRun(draft: Draft, before: Draft): boolean {
  const [now, then] = [draft, before].map((each) => {
    const flow = inspect(each).outline?.flow;
    const files = flow?.loops.map(({ key, promptFile, tracker }) => [promptFile, tracker, each.loops[key]?.origin]);
    return JSON.stringify([each.name, flow && shapeOf(flow), files]);
  });
  return now === then;
}

/** Between the project and the data folder. The old one goes to the trash only once the new one is whole. */
function move(home: string, { project, draft }: SaveRequest, { draft: before }: StoredDraft): Trashed {
  const folder = folderOf(project, before.kind, before.name);
  createFolder(join(parentOf(project, draft), draft.name), (staged) => {
    copyFolder(realpathSync(folder), staged);
    arrangeFolders(draft, before, folder, staged);
    write(draft, before, staged);
  });
  return moveToTrash(
    home,
    project,
    before,
    `before it was saved for ${draft.forAllProjects ? 'all projects' : 'one project'}`,
  );
}

/** Answers with the earlier version, if something of it would otherwise have been lost. */
function replace(
  home: string,
  { project, draft }: SaveRequest,
  stored: StoredDraft,
  isStale: boolean,
): Trashed | undefined {
  const { kind, name } = stored.draft;
  const folder = folderOf(project, kind, name);
  const keep = (why: string): Trashed => copyToTrash(home, project, stored.draft, `before ${why}`);
  const keepIfStale = (): Trashed | undefined => (isStale ? keep('it was overwritten') : undefined);
  const isInPlace = fitsRun(draft, stored.draft) && existsSync(loopsFolder(kind, folder));
  if (isInPlace && textChanges(draft, stored.draft, folder).length === 0) return undefined;
  if (stored.run) {
    loadFlow(project, name, draft.yaml);
    const trashed = keepIfStale();
    saveTogether(textChanges(draft, stored.draft, folder));
    addMissingFiles(draft, folder);
    return trashed;
  }

  let trashed: Trashed | undefined;
  const target = draft.name === name ? folder : join(parentOf(project, draft), draft.name);
  replaceFolder(folder, target, (staged) => {
    const gone = arrangeFolders(draft, stored.draft, folder, staged);
    const replacedUnseen = write(draft, stored.draft, staged);
    trashed = keepIfStale();
    if (gone.length) trashed ??= keep(`${gone.join(', ')} was deleted`);
    if (replacedUnseen) trashed ??= keep('a file was replaced by a prompt');
  });
  if (kind === 'flow' && draft.name !== name) renameRecords(home, project, name, draft.name);
  return trashed;
}

/** Answers whether a file was replaced that the person has not seen. */
function write(draft: Draft, before: Draft | undefined, staged: string): boolean {
  mkdirSync(loopsFolder(draft.kind, staged), { recursive: true });
  const changes = textChanges(draft, before, staged);
  for (const { path, text } of changes) save(path, text);
  addMissingFiles(draft, staged);
  (draft.kind === 'flow' ? loadFlowFolder : loadTemplate)(staged, CONFIG_FILE);
  return changes.some(({ isUnseen }) => isUnseen);
}

function renameRecords(home: string, project: string, from: string, to: string): void {
  approveCommands(home, project, from, []);
  const [old, renamed] = [from, to].map((name) => inside(project, `${ARCHIVES_FOLDER}/${name}`)) as [string, string];
  if (existsSync(old) && !existsSync(renamed)) renameSync(old, renamed);
}
