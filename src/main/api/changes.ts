import { contextOf, itemContextOf } from '../runs/afterwards';
import { changedFiles, changedTexts } from '../workspace/changes';
import { api, inProject } from './base';

export const changes = {
  files: api.changes.files.handler(
    inProject(async (studio, { project, run, item }) => changedFiles(await itemContextOf(studio, project, run, item))),
  ),
  texts: api.changes.texts.handler(
    inProject(async (studio, { project, run, ...ids }) => changedTexts(await contextOf(studio, project, run), ids)),
  ),
};
