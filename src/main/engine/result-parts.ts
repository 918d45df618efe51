// The parts of a result that only some stages ask for. Each reader throws what the agent has to mend.

import { existsSync } from 'node:fs';
import * as z from 'zod';
import { CHECK_NAMES } from '../../core/flow/checks';
import { type Field, SEVERITIES, type Stage } from '../../core/flow/flow';
import { bullets, fenced, paragraphs } from '../../core/formats/markdown';
import { sectionOf } from '../../core/formats/outline';
import type { NewTask } from '../../core/formats/tasks/append';
import { LIMITS } from '../../core/limits';
import type { AgentResult, Document } from '../../core/run/events';
import { labelled } from '../../core/run/notes';
import { inWorktree } from '../../core/run/task';
import { readText } from '../system/files';
import { fileStatsBetween } from '../system/git/patches';
import { shortId } from '../system/git/refs';
import { ownCheckout } from '../workspace/disarm';
import { seatOf, workFolder } from '../workspace/places';
import type { StepContext } from './context';
import { Excerpt } from './excerpt';
import { documentPath } from './prompts/contract';

const words = z.string('give one piece of text').trim().min(1, 'it cannot be empty');
const list = z.preprocess(
  (value) => (typeof value === 'string' ? [value] : value),
  z.array(words, 'give a list').min(1, 'give at least one'),
);
const severity = z.preprocess(
  (value) => SEVERITIES.find((known) => known.toLowerCase() === String(value).trim().toLowerCase()),
  z.enum(SEVERITIES, 'it has to be Critical, Important or Minor'),
);
const review = z.object({
  findings: z.array(z.object({ severity, title: words, text: words }), 'give a list'),
  strengths: list,
});

const proposedCheck = z.object({
  name: z.enum(CHECK_NAMES, `it has to be one of ${CHECK_NAMES.join(', ')}`),
  command: words.max(1000, 'put so long a command in a script').regex(/^\P{Cc}*$/u, 'give one line'),
  about: z.string().trim().max(1000).default(''),
});
const proposal = z.object({
  checks: z
    .array(proposedCheck, 'give a list')
    .min(1, 'give at least one')
    .refine(
      (checks) =>
        [checks.map(({ name }) => name), checks.map(({ command }) => command)].every(
          (each) => new Set(each).size === each.length,
        ),
      'give each name and each command once',
    ),
});

function between<T>(key: string, entry: z.ZodType<T>, { min, max }: { min: number; max: number }, json: unknown): T[] {
  const message = `give ${min} to ${max}`;
  const entries = z.preprocess(
    (value) => value ?? [],
    z.array(entry, 'give a list').min(min, message).max(max, message),
  );
  return z.object({ [key]: entries }).parse({ [key]: undefined, ...(json as object) })[key] ?? [];
}

export async function readStageParts(
  context: StepContext,
  stage: Stage,
  json: unknown,
  resultPath: string,
): Promise<Partial<AgentResult>> {
  const hasFields = Object.keys(stage.fields).length > 0;
  return {
    fields: hasFields ? await withRanges(context, stage.fields, fieldsSchema(stage.fields).parse(json)) : undefined,
    options:
      stage.choose && between('options', z.object({ title: words, text: words, tradeoffs: words }), stage.choose, json),
    items: stage.produces && (await readTasks(context, stage.produces, json)),
    checks: stage.proposesChecks ? proposal.parse(json).checks : undefined,
    review: stage.findings && review.parse(json),
    document: stage.document ? readDocument(stage.document, stage.sections, json, documentPath(resultPath)) : undefined,
  };
}

function fieldsSchema(fields: Record<string, Field>): z.ZodType<Record<string, string>> {
  return z.object(
    Object.fromEntries(
      Object.entries(fields).map(([name, { type }]) => [name, type === 'list' ? list.transform(bullets) : words]),
    ),
  );
}

async function readTasks(
  context: StepContext,
  produces: NonNullable<Stage['produces']>,
  json: unknown,
): Promise<NewTask[]> {
  const basics = z.object({
    title: words,
    text: z.string().default(''),
    needs: z.array(z.coerce.number().int()).default([]),
  });
  const [entries, extras] = [
    between('items', basics, produces, json),
    between('items', fieldsSchema(produces.fields), produces, json),
  ];
  const tasks: NewTask[] = [];
  for (const [position, { title, text, needs }] of entries.entries()) {
    if (needs.some((need) => need < 1 || need > position))
      throw new Error(`item ${position + 1} can only need items that come before it`);
    const fields = Object.entries(await withRanges(context, produces.fields, extras[position] ?? {}));
    tasks.push({
      title,
      text: paragraphs([text, ...fields.map(([name, value]) => labelled(name, value))]),
      needs: needs.map((need) => need - 1),
    });
  }
  return tasks;
}

/** Proves that each git range is real, and pins it to its commits and files. */
async function withRanges(
  context: StepContext,
  fields: Record<string, Field>,
  values: Record<string, string>,
): Promise<Record<string, string>> {
  const pinned = { ...values };
  for (const [name, range] of Object.entries(values).filter(([key]) => fields[key]?.type === 'git-range')) {
    const checkout = inWorktree(context.task)
      ? ownCheckout(seatOf(context), context)
      : { cwd: workFolder(context), env: context.env };
    const ends = /^([^\s-]\S*?)\.\.([^\s.-]\S*)$/.exec(range)?.slice(1) ?? [];
    const [from, to] = await Promise.all(ends.map((end) => shortId(checkout, end)));
    const stat = from && to && (await fileStatsBetween(checkout, from, to));
    if (!stat) throw new Error(`${name}: "${range}" is not BASE..HEAD between two real commits that differ`);
    pinned[name] = `${from}..${to}\n${fenced(Excerpt.of(stat))}`;
  }
  return pinned;
}

function readDocument(title: string, sections: string[], json: unknown, path: string): Document {
  const inline = z.object({ document: z.string().max(LIMITS.documentBytes) }).safeParse(json).data?.document;
  const text = (existsSync(path) ? readText(path, LIMITS.documentBytes, 'the document') : inline)?.trim();
  if (!text) throw new Error('the document was not written');
  const lacking = sections.filter((heading) => !sectionOf(text, heading));
  if (lacking.length) throw new Error(`the document has nothing under a heading ${lacking.join(' or ')}`);
  return { title, text };
}
