import * as z from 'zod';
import { isMapping } from '../formats/mappings';
import { LIMITS } from '../limits';
import { CHECK_CHOICES } from './checks';
import { SEVERITIES, VIEW_NAMES } from './flow';

const name = z.string().trim().min(1);
const names = z.union([name.transform((one) => [one]), z.array(name)]);

/** A number that may be written in quotes. */
function numeric<T>(schema: z.ZodType<T>): z.ZodType<T> {
  return z.preprocess(
    (value) => (typeof value === 'string' && /^\d+(\.\d+)?$/.test(value) ? Number(value) : value),
    schema,
  );
}

/** Another spelling of a known word would silently mean something else, so it is refused. */
function misspelling(written: string, known: readonly string[]): string | undefined {
  const bare = (word: string): string => word.toLowerCase().replace(/[_-]/g, '');
  const meant = known.includes(written) ? undefined : known.find((word) => bare(word) === bare(written));
  return meant && `write it as "${meant}"`;
}

/** One of these words, or any other text. */
function wordOrText(words: readonly string[]): z.ZodString {
  return name.refine((written) => !misspelling(written, words), {
    error: ({ input }) => misspelling(String(input), words),
  });
}

/** A key with nothing after it counts as absent. */
function entry<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.infer<z.ZodObject<Shape>>> {
  const keys = Object.keys(shape);
  return z.preprocess((value, context) => {
    if (!isMapping(value)) return value;
    for (const key of Object.keys(value)) {
      const message = misspelling(key, keys);
      if (message) context.issues.push({ code: 'custom', path: [key], input: key, message });
    }
    return Object.fromEntries(Object.entries(value).filter(([, each]) => each !== null));
  }, z.object(shape));
}

/** An entry that may be written as just its main value, as `true` for its defaults, or as `false` for none. */
function brief<T>(main: string, full: z.ZodType<T>): z.ZodType<T | undefined> {
  const expand = (value: unknown): unknown =>
    typeof value === 'string' ? { [main]: value } : typeof value === 'boolean' ? (value ? {} : undefined) : value;
  return z.preprocess(expand, full.optional());
}

function named<T>(main: string, full: z.ZodType<T>): z.ZodType<T> {
  return z.preprocess((value) => (typeof value === 'string' ? { [main]: value } : value), full);
}

const RESERVED = [
  'status',
  'summary',
  'findings',
  'question',
  'items',
  'options',
  'document',
  'title',
  'text',
  'needs',
];
const fields = z
  .record(
    z.string(),
    named('about', entry({ about: name, type: z.enum(['text', 'list', 'git-range']).default('text') })),
  )
  .refine((given) => !RESERVED.some((key) => key in given), `a field cannot be called ${RESERVED.join(', ')}`)
  .default({});

const stage = entry({
  name,
  role: name.optional(),
  prompt: z.string().default(''),
  first_prompt: z.string().default(''),
  retry_prompt: z.string().default(''),
  escalate_at: numeric(z.int().min(2)).optional(),
  skills: names.transform((given) => given.map((each) => each.toLowerCase())).optional(),
  agent: z.boolean().default(true),
  interactive: z.boolean().default(false),
  resume: z.boolean().default(false),
  check: brief(
    'run',
    entry({
      run: wordOrText(CHECK_CHOICES),
      expect: z.enum(['pass', 'fail']).default('pass'),
      shows: name.optional(),
      junit: name.optional(),
    }),
  ).optional(),
  proposes_checks: z.boolean().optional(),
  second_opinion: z.boolean().optional(),
  approve: z.union([z.boolean(), name]).default(false),
  commit: z.boolean().default(false),
  commit_style: z.enum(['plain', 'conventional']).default('plain'),
  on_fail: name.optional(),
  next: name.optional(),
  max_visits: numeric(z.int().min(1)).default(10),
  on_limit: z.enum(['fail', 'ask']).default('fail'),
  read_only: z.boolean().default(false),
  freeze: name.optional(),
  fields,
  document: name.optional(),
  sections: z.array(name).default([]),
  checkpoint: name.optional(),
  choose: brief('max', entry({ min: z.int().min(2).default(2), max: z.int().min(2).max(10).default(3) })).optional(),
  produces: brief(
    'loop',
    entry({
      loop: name.optional(),
      file: name.optional(),
      proposal: z.boolean().optional(),
      min: z.int().min(0).default(1),
      max: z.int().min(1).max(200).default(50),
      fields,
    }).refine(
      ({ loop, file, proposal }) => [loop, file, proposal].filter(Boolean).length === 1,
      'give either a loop or a file, or make it a proposal',
    ),
  ).optional(),
  findings: brief(
    'loop',
    entry({ loop: name.optional(), blocking: z.array(z.enum(SEVERITIES)).default(['Critical', 'Important']) }),
  ).optional(),
});

const loop = entry({
  order: numeric(z.number()).default(0),
  name: name.optional(),
  prompt: name,
  tracker: name.optional(),
  items: wordOrText(['once']).optional(),
  id_prefix: z
    .string()
    .regex(/^[A-Z]+$/, 'use capital letters only')
    .default('TASK'),
  input: name.optional(),
  completion: name.optional(),
  model: z.string().trim().optional(),
  feeds: names.optional(),
  fed_by: names.optional(),
  forward: name.optional(),
  scratch: z.boolean().default(false),
  data_files: z.array(name).default([]),
  directories: z.array(name).default([]),
  claude_args: z.array(z.coerce.string()).default([]),
  skip_permissions: z.boolean().optional(),
  multi_agent: brief(
    'strategy',
    entry({
      enabled: z.boolean().default(true),
      max_agents: numeric(z.int().min(1).max(LIMITS.agents, `a loop has at most ${LIMITS.agents} agents`)).default(1),
      agent_placeholder: name.optional(),
    }),
  ).optional(),
  stages: z.array(named('name', stage)).max(LIMITS.stages, `a loop has at most ${LIMITS.stages} stages`).default([]),
});

/** `ralphflow.yaml`. Unknown keys are passed over, because other tools keep their own in it. */
export const flowFileSchema = entry({
  name,
  description: z.string().default(''),
  version: numeric(z.literal(1, 'this version of Ralph Studio reads version 1')).default(1),
  roles: z.record(z.string(), names).default({}),
  views: z.array(z.enum(VIEW_NAMES)).default(['task-marks', 'trackers', 'documents']),
  ordered: z.boolean().default(true),
  max_rounds: numeric(z.int().min(1)).default(5),
  turn_budget: numeric(z.number().positive()).optional(),
  entities: z
    .record(z.string(), z.object({ data_file: name.optional() }).catch({}))
    .catch({})
    .optional(),
  loops: z
    .record(z.string(), loop)
    .refine((loops) => Object.keys(loops).length > 0, 'a flow needs at least one loop')
    .refine((loops) => Object.keys(loops).length <= LIMITS.loops, `a flow has at most ${LIMITS.loops} loops`),
});

export type FlowFile = z.infer<typeof flowFileSchema>;
export type LoopEntry = FlowFile['loops'][string];
export type StageEntry = LoopEntry['stages'][number];

export function stageEntry(values: z.input<typeof stage>): StageEntry {
  return stage.parse(values);
}
