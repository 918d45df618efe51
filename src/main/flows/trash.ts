import { join } from 'node:path';
import { type Trashed, trashedSchema } from '../../core/api/trash';
import { Problem } from '../../core/problem';
import { projectHome } from '../projects/project';
import { RunStore } from '../runs/store';
import { inside } from '../system/files';
import { copyFolder, createFolder, entriesIn, freeName, removeFolder } from '../system/folders';
import { makePrivateFolder } from '../system/private-files';
import { readStored, writeStored } from '../system/stored';
import { FLOWS_FOLDER } from './load';
import { locateTemplate, requireCustom, TEMPLATES_FOLDER } from './templates';

export const PARENTS: Record<Trashed['kind'], string> = { flow: FLOWS_FOLDER, template: TEMPLATES_FOLDER };

function trashFolder(home: string, project: string): string {
  return join(projectHome(home, project), 'trash');
}

/** Nothing is removed from the project until its copy is complete. */
export function moveToTrash(home: string, project: string, kind: Trashed['kind'], name: string): Trashed {
  const trashed = copyToTrash(home, project, kind, name);
  removeFolder(join(inside(project, PARENTS[kind]), name));
  return trashed;
}

export function copyToTrash(
  home: string,
  project: string,
  kind: Trashed['kind'],
  name: string,
  note?: string,
): Trashed {
  const [id, record] = [RunStore.newId(), { kind, name, deletedAt: Date.now(), note }];
  const parent = inside(project, PARENTS[kind]);
  makePrivateFolder(trashFolder(home, project));
  createFolder(join(trashFolder(home, project), id), (staged) => {
    copyFolder(inside(project, join(parent, name)), join(staged, 'files'));
    writeStored(join(staged, 'deleted.json'), record);
  });
  return { id, ...record };
}

export function deleteTemplate(home: string, project: string, name: string): Trashed {
  requireCustom(locateTemplate(project, name));
  return moveToTrash(home, project, 'template', name);
}

export function listTrash(home: string, project: string): Trashed[] {
  const folder = trashFolder(home, project);
  return entriesIn(folder)
    .filter(({ path, isDirectory }) => isDirectory && !path.startsWith('.'))
    .map(({ path: id }) => ({ id, ...readStored(join(folder, id, 'deleted.json'), trashedSchema) }))
    .sort((a, b) => b.deletedAt - a.deletedAt);
}

export function restore(home: string, project: string, id: string): string {
  const trashed = listTrash(home, project).find((each) => each.id === id);
  if (!trashed) throw new Problem('That is no longer in the trash.', 'not-found');
  const [kept, parent] = [join(trashFolder(home, project), id), inside(project, PARENTS[trashed.kind])];
  const name = freeName(parent, trashed.name);
  createFolder(join(parent, name), (staged) => copyFolder(join(kept, 'files'), staged));
  removeFolder(kept);
  return name;
}
