import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Flow } from '../../core/flow/flow';
import { resolveFlow } from '../../core/flow/resolve';
import { type FlowFile, flowFileSchema } from '../../core/flow/schema';
import { FlowProblem } from '../../core/flow/validate';
import { problemAt, readYaml } from '../../core/formats/yaml';
import { LIMITS } from '../../core/limits';
import { messageOf, Problem } from '../../core/problem';
import { inside, readText } from '../system/files';
import { entriesIn, recoverReplaced } from '../system/folders';

export const FLOWS_FOLDER = '.ralph-flow';
export const CONFIG_FILE = 'ralphflow.yaml';

export interface LoadedFlow {
  flow: Flow;
  file: FlowFile;
}

/** The flows or templates in a folder. */
export function namesIn(parent: string): string[] {
  recoverReplaced(parent);
  return entriesIn(parent)
    .map(({ path }) => path)
    .filter((name) => !name.startsWith('.') && existsSync(join(parent, name, CONFIG_FILE)));
}

/** Only a name that is listed is ever joined to a path. */
export function requireListed(kind: 'flow' | 'template', name: string, names: string[]): void {
  if (names.includes(name)) return;
  if (/^\.|[/\\]/.test(name)) throw new Problem(`"${name}" cannot be the name of a ${kind}.`);
  const others = names.length ? ` There ${names.length > 1 ? 'are' : 'is'} ${names.join(', ')}.` : '';
  throw new Problem(`There is no ${kind} "${name}".${others}`, 'not-found');
}

export function flowNames(project: string): string[] {
  return namesIn(inside(project, FLOWS_FOLDER));
}

/** The real folder of a flow that exists. */
export function locateFlow(project: string, name: string): string {
  requireListed('flow', name, flowNames(project));
  return inside(project, `${FLOWS_FOLDER}/${name}`);
}

/** One of a loop's paths, which start at the project, from its flow's folder instead. */
export function pathInFlow({ folder = '' }: Flow, path: string): string {
  return posix.relative(`/${folder}`, `/${path}`);
}

export function configLabel(flow: string): string {
  return `${FLOWS_FOLDER}/${flow}/${CONFIG_FILE}`;
}

export function readConfig(folder: string, label: string): string {
  return readText(inside(folder, CONFIG_FILE), LIMITS.configBytes, label);
}

/** A template's folder, which keeps its loops one level down. */
export function loadTemplate(folder: string, label: string = join(folder, CONFIG_FILE)): LoadedFlow {
  return load(readConfig(folder, label), label, join(folder, 'loops'));
}

/** A flow's folder, wherever it is. */
export function loadFlowFolder(folder: string, label: string): LoadedFlow {
  return load(readConfig(folder, label), label, folder);
}

/** A flow in a project, or what it would be with `source` as its config. It goes by its folder's name. */
export function loadFlow(project: string, name: string, source?: string): LoadedFlow {
  const [folder, label] = [locateFlow(project, name), configLabel(name)];
  const { flow, file } = load(source ?? readConfig(folder, label), label, folder, `${FLOWS_FOLDER}/${name}`);
  return { flow: { ...flow, name }, file };
}

function load(source: string, label: string, loops: string, folder?: string): LoadedFlow {
  const file = readYaml(label, source, flowFileSchema);
  const prompts = new Map<string, string>();
  for (const [key, loop] of Object.entries(file.loops)) {
    const { prompt, tracker, items, data_files, directories } = loop;
    const stages = loop.stages.map((stage) => stage.produces?.file);
    for (const [field, paths] of Object.entries({ prompt, tracker, items, data_files, directories, stages })) {
      try {
        for (const path of [paths].flat()) if (path) inside(loops, path);
        if (field === 'prompt') prompts.set(prompt, readText(inside(loops, prompt), LIMITS.promptBytes, prompt));
      } catch (error) {
        const cause = messageOf(error).replace('outside the project', "outside the flow's folder");
        throw problemAt(label, source, ['loops', key, field], cause);
      }
    }
  }
  try {
    return { flow: resolveFlow(file, { folder, readPrompt: (path) => prompts.get(path) ?? '' }), file };
  } catch (error) {
    throw error instanceof FlowProblem ? problemAt(label, source, error.path, error.message) : error;
  }
}
