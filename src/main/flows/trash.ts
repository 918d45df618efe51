import { realpathSync } from 'node:fs';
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
import { freeTemplateName, locateTemplate, requireCustom, shelfOf } from './templates';

/** A flow or a custom template, by where it is kept. */
export type Kept = Pick<Trashed, 'kind' | 'name' | 'forAllProjects'>;

export function parentOf(project: string, { kind, forAllProjects }: Kept): string {
  return kind === 'flow' ? inside(project, FLOWS_FOLDER) : shelfOf(project, forAllProjects);
}

function trashFolder(home: string, project: string, forAllProjects?: boolean): string {
  return join(forAllProjects ? home : projectHome(home, project), 'trash');
}

/** Nothing is removed until its copy is complete. */
export function moveToTrash(home: string, project: string, kept: Kept, note?: string): Trashed {
  const trashed = copyToTrash(home, project, kept, note);
  removeFolder(join(parentOf(project, kept), kept.name));
  return trashed;
}

export function copyToTrash(home: string, project: string, kept: Kept, note?: string): Trashed {
  const { kind, name, forAllProjects } = kept;
  const [id, record] = [RunStore.newId(), { kind, name, forAllProjects, deletedAt: Date.now(), note }];
  const [folder, trash] = [join(parentOf(project, kept), name), trashFolder(home, project, forAllProjects)];
  makePrivateFolder(trash);
  createFolder(join(trash, id), (staged) => {
    copyFolder(forAllProjects ? realpathSync(folder) : inside(project, folder), join(staged, 'files'));
    writeStored(join(staged, 'deleted.json'), record);
  });
  return { id, ...record };
}

export function deleteTemplate(home: string, project: string, name: string): Trashed {
  const place = locateTemplate(project, name);
  requireCustom(place);
  return moveToTrash(home, project, { kind: 'template', name, forAllProjects: place.forAllProjects });
}

export function listTrash(home: string, project: string): Trashed[] {
  return [trashFolder(home, project), trashFolder(home, project, true)]
    .flatMap((folder) =>
      entriesIn(folder)
        .filter(({ path, isDirectory }) => isDirectory && !path.startsWith('.'))
        .map(({ path: id }) => ({ id, ...readStored(join(folder, id, 'deleted.json'), trashedSchema) })),
    )
    .sort((a, b) => b.deletedAt - a.deletedAt);
}

export function restore(home: string, project: string, id: string): string {
  const trashed = listTrash(home, project).find((each) => each.id === id);
  if (!trashed) throw new Problem('That is no longer in the trash.', 'not-found');
  const [kept, parent] = [join(trashFolder(home, project, trashed.forAllProjects), id), parentOf(project, trashed)];
  const name = trashed.forAllProjects ? freeTemplateName(project, trashed.name) : freeName(parent, trashed.name);
  createFolder(join(parent, name), (staged) => copyFolder(join(kept, 'files'), staged));
  removeFolder(kept);
  return name;
}
