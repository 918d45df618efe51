import { join } from 'node:path';
import type { ConfigText } from '../../core/api/flows';
import type { TemplateDraft, TemplateEntry } from '../../core/api/templates';
import { findLoop } from '../../core/flow/find-loop';
import type { Flow } from '../../core/flow/flow';
import { nameProblem, numbered } from '../../core/flow/names';
import { setYamlText } from '../../core/formats/yaml-edit';
import { orProblem, Problem } from '../../core/problem';
import { inside } from '../system/files';
import { copyFolder, createFolder, isTaken } from '../system/folders';
import { appRoot, dataHome } from '../system/paths';
import { makePrivateFolder } from '../system/private-files';
import { save } from '../system/stored';
import { CONFIG_FILE, FLOWS_FOLDER, type LoadedFlow, loadTemplate, namesIn, readConfig, requireListed } from './load';
import { filesOfDraft } from './template-draft';

const BUILT_IN = join(appRoot, 'templates');
const TEMPLATES_FOLDER = `${FLOWS_FOLDER}/.templates`;
/** In the data folder. */
export const COMMON_FOLDER = 'templates';

export interface TemplatePlace {
  type: TemplateEntry['type'];
  forAllProjects?: boolean;
  folder: string;
  /** Names its config to the person. */
  label: string;
}

export function builtInFlow(name: string): Flow {
  return loadTemplate(join(BUILT_IN, name)).flow;
}

/** One that the app runs for a button of its own, and that is no template to start from. */
export function ownFlow(name: string): Flow {
  return loadTemplate(join(appRoot, 'resources', 'flows', name)).flow;
}

/** The folder that holds custom templates: the project's own, or those for all projects. */
export function shelfOf(project: string, forAllProjects?: boolean): string {
  return forAllProjects ? join(dataHome(), COMMON_FOLDER) : inside(project, TEMPLATES_FOLDER);
}

export function customNames(project: string): string[] {
  return [...namesIn(shelfOf(project)), ...namesIn(shelfOf(project, true))];
}

/** `name`, or a numbered form of it, that no custom template has. */
export function freeTemplateName(project: string, name: string): string {
  return numbered(name, '-', (each) => isTaken(shelfOf(project), each) || isTaken(shelfOf(project, true), each));
}

function templateNames(project: string): string[] {
  return [...new Set([...builtInNames(), ...customNames(project)])];
}

/**
 * The nearest wins: the project's own, then one for all projects, then a built-in one. RalphFlow reserves fewer names
 * than we do, so a custom template may have a built-in's.
 */
export function locateTemplate(project: string, name: string): TemplatePlace {
  requireListed('template', name, templateNames(project));
  const [own, common] = [`${TEMPLATES_FOLDER}/${name}`, shelfOf(project, true)];
  if (namesIn(shelfOf(project)).includes(name))
    return { type: 'custom', folder: inside(project, own), label: `${own}/${CONFIG_FILE}` };
  const label = `${name}/${CONFIG_FILE}`;
  return namesIn(common).includes(name)
    ? { type: 'custom', forAllProjects: true, folder: join(common, name), label }
    : { type: 'built-in', folder: join(BUILT_IN, name), label };
}

export function openTemplate(project: string, name: string): TemplatePlace & LoadedFlow {
  const place = locateTemplate(project, name);
  return { ...place, ...loadTemplate(place.folder, place.label) };
}

export function requireCustom({ type }: TemplatePlace): void {
  if (type === 'built-in')
    throw new Problem(
      'A built-in template cannot be changed or deleted. Clone it to get one of your own.',
      'forbidden',
    );
}

export function listTemplates(project: string): TemplateEntry[] {
  return templateNames(project).map((name) => entryOf(project, name));
}

export function templateDetail(project: string, name: string): TemplateEntry & { config: ConfigText } {
  const { folder, label } = locateTemplate(project, name);
  return { ...entryOf(project, name), config: { label, text: readConfig(folder, label) } };
}

export function setTemplatePrompt(project: string, name: string, loop: string, content: string): void {
  const template = openTemplate(project, name);
  requireCustom(template);
  save(inside(join(template.folder, 'loops'), findLoop(template.flow, loop).promptFile), content);
}

export function createTemplate(project: string, draft: TemplateDraft): TemplateEntry {
  return addTemplate(project, { name: draft.name }, (staged) => {
    for (const [path, text] of filesOfDraft(draft)) save(join(staged, path), text);
  });
}

export function cloneTemplate(project: string, source: string, name: string, forAllProjects?: boolean): TemplateEntry {
  const { type, folder, label } = locateTemplate(project, source);
  if (type !== 'built-in') throw new Problem('Only a built-in template can be cloned. A custom one can be edited.');
  return addTemplate(project, { name, forAllProjects }, (staged) => {
    copyFolder(folder, staged);
    save(join(staged, CONFIG_FILE), setYamlText(readConfig(folder, label), [], 'name', name));
  });
}

export function builtInNames(): string[] {
  return namesIn(BUILT_IN);
}

export function addTemplate(
  project: string,
  { name, forAllProjects }: Pick<TemplateEntry, 'name' | 'forAllProjects'>,
  fill: (staged: string) => void,
): TemplateEntry {
  const problem = nameProblem(name, builtInNames());
  if (problem) throw new Problem(problem);
  const parent = shelfOf(project, forAllProjects);
  // One for all projects would be hidden at once by this project's own.
  if (isTaken(parent, name) || isTaken(shelfOf(project), name))
    throw new Problem(`There is a template called "${name}" already.`, 'conflict');
  if (forAllProjects) makePrivateFolder(parent);
  createFolder(join(parent, name), (staged) => {
    fill(staged);
    loadTemplate(staged, CONFIG_FILE);
  });
  return entryOf(project, name);
}

function entryOf(project: string, name: string): TemplateEntry {
  const { type = 'custom', forAllProjects } = orProblem(() => locateTemplate(project, name));
  const { flow, problem } = orProblem(() => openTemplate(project, name));
  const overrides = (!forAllProjects && namesIn(shelfOf(project, true)).includes(name)) || undefined;
  return { name, type, forAllProjects, overrides, flow, problem };
}
