import { contextOf, taskContextOf } from '../runs/afterwards';
import { changedFiles, changedTexts } from '../workspace/changes';
import { api, inProject } from './base';

export const changes = {
  files: api.changes.files.handler(
    inProject(async (engine, { project, run, item }) => changedFiles(await taskContextOf(engine, project, run, item))),
  ),
  texts: api.changes.texts.handler(
    inProject(async (engine, { project, run, ...ids }) => changedTexts(await contextOf(engine, project, run), ids)),
  ),
};
