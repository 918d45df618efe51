import { join } from 'node:path';
import type { ConfigText } from '../../core/api/flows';
import type { TemplateDraft, TemplateEntry } from '../../core/api/templates';
import { findLoop } from '../../core/flow/find-loop';
import type { Flow } from '../../core/flow/flow';
import { nameProblem } from '../../core/flow/names';
import { setYamlText } from '../../core/formats/yaml-edit';
import { orProblem, Problem } from '../../core/problem';
import { inside } from '../system/files';
import { copyFolder, createFolder, isTaken } from '../system/folders';
import { appRoot } from '../system/paths';
import { save } from '../system/stored';
import { CONFIG_FILE, FLOWS_FOLDER, type LoadedFlow, loadTemplate, namesIn, readConfig, requireListed } from './load';
import { filesOfDraft } from './template-draft';

const BUILT_IN = join(appRoot, 'templates');
export const TEMPLATES_FOLDER = `${FLOWS_FOLDER}/.templates`;

export interface TemplatePlace {
  type: TemplateEntry['type'];
  folder: string;
  /** Names its config to the person. */
  label: string;
}

export function builtInFlow(name: string): Flow {
  return loadTemplate(join(BUILT_IN, name)).flow;
}

function templateNames(project: string): string[] {
  return [...new Set([...builtInNames(), ...namesIn(inside(project, TEMPLATES_FOLDER))])];
}

/** RalphFlow reserves fewer names than we do, so a custom template may have a built-in's, and then stands in for it. */
export function locateTemplate(project: string, name: string): TemplatePlace {
  requireListed('template', name, templateNames(project));
  const custom = `${TEMPLATES_FOLDER}/${name}`;
  return namesIn(inside(project, TEMPLATES_FOLDER)).includes(name)
    ? { type: 'custom', folder: inside(project, custom), label: `${custom}/${CONFIG_FILE}` }
    : { type: 'built-in', folder: join(BUILT_IN, name), label: `${name}/${CONFIG_FILE}` };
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
  return addTemplate(project, draft.name, (staged) => {
    for (const [path, text] of filesOfDraft(draft)) save(join(staged, path), text);
  });
}

export function cloneTemplate(project: string, source: string, name: string): TemplateEntry {
  const { type, folder, label } = locateTemplate(project, source);
  if (type !== 'built-in') throw new Problem('Only a built-in template can be cloned. A custom one can be edited.');
  return addTemplate(project, name, (staged) => {
    copyFolder(folder, staged);
    save(join(staged, CONFIG_FILE), setYamlText(readConfig(folder, label), [], 'name', name));
  });
}

export function builtInNames(): string[] {
  return namesIn(BUILT_IN);
}

export function addTemplate(project: string, name: string, fill: (staged: string) => void): TemplateEntry {
  const problem = nameProblem(name, builtInNames());
  if (problem) throw new Problem(problem);
  const parent = inside(project, TEMPLATES_FOLDER);
  if (isTaken(parent, name)) throw new Problem(`There is a template called "${name}" already.`, 'conflict');
  createFolder(join(parent, name), (staged) => {
    fill(staged);
    loadTemplate(staged, CONFIG_FILE);
  });
  return entryOf(project, name);
}

function entryOf(project: string, name: string): TemplateEntry {
  const { type = 'custom', flow, problem } = orProblem(() => openTemplate(project, name));
  return { name, type, flow, problem };
}
