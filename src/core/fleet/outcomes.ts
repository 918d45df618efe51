// The outcomes that a worker may report. The journal takes them as they are, so nothing else gets in.
import * as z from 'zod';
import { CHECK_NAMES } from '../flow/checks';
import { SEVERITIES } from '../flow/flow';
import type { Trial } from '../proof/proof';
import { PERMIT_KINDS } from '../run/permits';

const text = z.string();
const texts = z.array(text);
const maybe = text.optional();
const flag = z.boolean().optional();
const count = z.number().nonnegative();
/** By the worker's own numbers. */
const jobs = z.array(z.int());

export const commitId = z.string().regex(/^([\da-f]{40}|[\da-f]{64})$/);

/** It stays within the folder that it starts from, and out of that folder's repository. */
export const innerPath = z
  .string()
  .min(1)
  .refine(
    (path) => !/^([/\\]|[a-z]:|(\.[/\\]+)*\.git([/\\]|$))|(^|[/\\])\.\.([/\\]|$)|\0/i.test(path),
    'this path leads out of its folder',
  );

export const usageSchema = z.object({
  costUsd: count.optional(),
  inputTokens: count,
  outputTokens: count,
  isEstimate: flag,
  isPartial: flag,
});

const TRIALS = ['before', 'earlier-tests', 'new-tests', 'with-edits', 'with-extras', 'spoiled', 'opinion'] as const;
export const trialSchema: z.ZodType<Trial> = z.enum(TRIALS);
export const permitSchema = z.object({ kind: z.enum(PERMIT_KINDS), what: text });
export const checkSchema = z.object({ name: z.enum([...CHECK_NAMES, 'custom', 'other']), command: text });
const tests = z.array(z.object({ name: text, file: maybe, message: maybe }));

const result = z.object({
  status: z.enum(['done', 'continue', 'fail', 'question']),
  summary: maybe,
  findings: maybe,
  question: maybe,
  commit_message: maybe,
  fields: z.record(text, text).optional(),
  document: z.object({ title: text, text }).optional(),
  options: z.array(z.object({ title: text, text, tradeoffs: text })).optional(),
  items: z.array(z.object({ title: text, text, needs: z.array(z.int().nonnegative()) })).optional(),
  review: z
    .object({ findings: z.array(z.object({ severity: z.enum(SEVERITIES), title: text, text })), strengths: texts })
    .optional(),
  checks: z.array(z.object({ name: z.enum(CHECK_NAMES), command: text, about: text })).optional(),
});

const failure = z.union([
  z.object({
    kind: z.enum(['no-result', 'crash', 'timeout', 'over-budget', 'signed-out', 'unpaid', 'missing']),
    message: text,
  }),
  z.object({ kind: z.literal('limited'), message: text, resetsAt: z.number().optional() }),
  z.object({ kind: z.literal('denied'), message: text, permissions: texts }),
]);

const proof = z.looseObject({
  level: z.enum(['proven', 'checked', 'unchecked', 'unchanged']),
  tree: commitId.optional(),
  commit: commitId.optional(),
  fixed: tests,
  fixedChecks: texts,
  checks: texts,
  notRun: texts,
  unwatched: texts,
  allowed: texts,
  excused: texts,
  flaky: texts,
  local: texts,
  sessions: z.partialRecord(z.enum([...TRIALS, 'work']), jobs.optional()),
});

const doubt = z.looseObject({
  name: text,
  why: z.enum(['fails', 'lost', 'skipped', 'changed', 'check', 'exit', 'tampers', 'opinion']),
});

const finding = z.object({
  tree: commitId.optional(),
  failure: z.looseObject({ reason: text, output: text, logs: jobs }).optional(),
  doubts: z.object({ id: text, list: z.array(doubt), patch: text }).optional(),
  proof: proof.optional(),
});

const hold = z.union([
  z.object({ kind: z.literal('cannot-check'), text, output: text }),
  z.object({ kind: z.literal('sandbox'), text, output: text, permits: z.array(permitSchema) }),
]);

const blocked = z.object({ type: z.literal('step-blocked'), message: text, output: maybe });
const spent = { usage: usageSchema.optional(), conversation: maybe };
const interrupted = z.object({ type: z.literal('step-interrupted'), ...spent });

/** Of a check or a set-up within a proof. */
export const partOutcomeSchema = z.discriminatedUnion('type', [
  blocked,
  interrupted,
  z.object({ type: z.literal('setup-ended') }),
  z.object({
    type: z.literal('check-ended'),
    exitCode: z.int().optional(),
    output: text,
    stamp: maybe,
    failed: tests.optional(),
    failedLines: maybe,
    isPassed: flag,
  }),
]);

export const outcomeSchema = z.discriminatedUnion('type', [
  blocked,
  interrupted,
  z.object({
    type: z.literal('turn-ended'),
    result: result.optional(),
    failure: failure.optional(),
    tools: z.partialRecord(z.enum(['read', 'write', 'edit', 'bash', 'other']), count),
    isLost: flag,
    ...spent,
  }),
  z.object({ type: z.literal('work-checked'), finding }),
  z.object({
    type: z.literal('baseline-found'),
    baseline: z.object({ commands: texts, failing: tests, failedChecks: texts, sessions: jobs }),
  }),
  z.object({ type: z.literal('step-held'), hold }),
]);

export const leftOutSchema = z.array(
  z.object({ path: innerPath, why: z.enum(['ignored', 'large', 'repository', 'secret']) }),
);
