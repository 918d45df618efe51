// Reads as much of a `ralphflow.yaml` as can be read, so that a flow with mistakes can still be drawn.

import type * as z from 'zod';
import { type FlowFile, flowFileSchema } from '../flow/schema';
import type { Fault } from '../flow/validate';
import { isMapping } from '../formats/mappings';
import { checkValues, type YamlPath } from '../formats/yaml';
import type { Values } from './draft';
import { mappingOf } from './values';

const KINDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
};
const MAX_ROUNDS = 5;
const STAND_IN = { name: 'unnamed', loops: { loop: { prompt: 'prompt.md' } } };

export function readLeniently(data: Values): { file: FlowFile; faults: Fault[] } {
  let result = checkValues(flowFileSchema, data);
  const faults =
    result.error?.issues.map((issue): Fault => ({ severity: 'error', path: issue.path, message: wordsFor(issue) })) ??
    [];
  const mended = result.success ? data : structuredClone(data);
  for (let round = 0; !result.success; round += 1) {
    const { issues } = result.error;
    if (round === MAX_ROUNDS || issues.some(({ path }) => path.join() === 'loops')) {
      const top = flowFileSchema.safeParse({ ...mended, loops: STAND_IN.loops }).data ?? flowFileSchema.parse(STAND_IN);
      return { file: { ...top, loops: {} }, faults };
    }
    for (const { path } of issues) mend(mended, path);
    result = checkValues(flowFileSchema, mended);
  }
  return { file: result.data, faults };
}

/** Puts a stand-in where something is required, and otherwise takes out the whole setting, so that its default counts. */
function mend(data: Values, path: YamlPath): void {
  const [top, key, field, index, stageField] = path.map(String) as [string, ...(string | undefined)[]];
  if (top === 'name') data.name = STAND_IN.name;
  else if (top !== 'loops' || key === undefined) delete data[top];
  else {
    const loops = mappingOf(data.loops);
    const loop = mappingOf(loops[key]);
    loops[key] = loop;
    if (field === undefined || field === 'prompt') loop.prompt = 'prompt.md';
    else if (field !== 'stages' || index === undefined) delete loop[field];
    else {
      const stages = loop.stages as unknown[];
      const stage = stages[Number(index)];
      if (isMapping(stage) && stageField && stageField !== 'name') delete stage[stageField];
      else stages[Number(index)] = { ...mappingOf(stage), name: `stage ${Number(index) + 1}` };
    }
  }
}

function wordsFor(issue: z.core.$ZodIssue): string {
  const { path, message } = issue;
  const key = path.findLast((step) => typeof step === 'string');
  const subject = typeof path.at(-1) === 'number' ? `Each entry of "${key}"` : `"${key}"`;
  if (path.join() === 'loops' && (issue.code === 'custom' || message === 'it is missing'))
    return message.includes('at most') ? `Too many loops: ${message}.` : 'There are no loops yet. Add one.';
  if (message === 'it is missing') return `${subject} is missing.`;
  if (issue.code === 'invalid_type') return `${subject} has to be ${KINDS[issue.expected] ?? 'a group of settings'}.`;
  if (issue.code === 'too_small')
    return issue.origin === 'string'
      ? `${subject} cannot be empty.`
      : `${subject} has to be ${issue.inclusive ? 'at least' : 'above'} ${issue.minimum}.`;
  if (issue.code === 'too_big') return `${subject} can be at most ${issue.maximum}.`;
  if (issue.code === 'invalid_value' && issue.values.length > 1)
    return `${subject} has to be one of ${issue.values.join(', ')}.`;
  if (issue.code === 'invalid_union') return `${subject} cannot have this value.`;
  if (key === 'produces')
    return 'The tasks that this stage makes need one place to go. Connect its loop to another, or name a file.';
  return `${subject}: ${message}.`;
}
