import { existsSync } from 'node:fs';
import * as z from 'zod';
import { stageOf } from '../../core/flow/flow';
import { isMapping, withLowerCaseKeys } from '../../core/formats/mappings';
import { LIMITS } from '../../core/limits';
import { messageOf } from '../../core/problem';
import type { AgentResult } from '../../core/run/events';
import { readText } from '../system/files';
import type { StepContext } from './context';
import { Excerpt } from './excerpt';
import { readStageParts } from './result-parts';

export type Reading = { result: AgentResult } | { lack: string };

/** Agents give findings as text, lists or objects alike. All become text, short enough for the journal. */
const prose = z
  .unknown()
  .transform((value) => {
    const parts = [value ?? []].flat().map((part) => (typeof part === 'string' ? part : JSON.stringify(part)));
    return Excerpt.of(parts.join('\n')) || undefined;
  })
  .optional();

const resultSchema = z.object(
  {
    status: z.preprocess(
      (value) => (typeof value === 'string' ? value.trim().toLowerCase() : value),
      z.enum(['done', 'continue', 'fail', 'question'], '"status" has to be done, continue, fail or question'),
    ),
    summary: prose,
    findings: prose,
    question: prose,
    commit_message: prose,
  },
  'it has to hold one JSON object',
);

/** The agent's result, or why there is none. A result that lacks what its stage asks for is none. */
export async function readResult(context: StepContext, path: string): Promise<Reading> {
  if (!existsSync(path)) return { lack: 'wrote no result file' };
  try {
    const json = withLowerCaseKeys(JSON.parse(readText(path, LIMITS.configBytes, 'it').trim()));
    const result = resultSchema.parse(json);
    const stage = stageOf(context.state.spec.flow, context.task);
    const isReview = stage.findings && result.status === 'fail' && isMapping(json) && Array.isArray(json.findings);
    if (result.status !== 'done' && !isReview) return { result };
    return {
      result: { ...result, status: 'done', findings: undefined, ...(await readStageParts(context, stage, json, path)) },
    };
  } catch (error) {
    return {
      lack: `wrote an invalid result file (${error instanceof z.ZodError ? complaintsOf(error) : messageOf(error)})`,
    };
  }
}

function complaintsOf({ issues }: z.ZodError): string {
  const place = (path: PropertyKey[]): string =>
    path.map((key) => (typeof key === 'number' ? key + 1 : String(key))).join(' ');
  return issues
    .slice(0, 5)
    .map(({ path, message }) => (message.startsWith('"') || !path.length ? message : `${place(path)}: ${message}`))
    .join('; ');
}
