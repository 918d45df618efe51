import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { readTasks, type TaskFile } from '../src/core/formats/tasks';
import { messageOf, Problem } from '../src/core/problem';
import { readTaskText } from '../src/main/engine/task-file';
import { Case, checkCase } from './task-cases';

const Expectation = z.object({
  file: z.string(),
  tasks: z.number(),
  done: z.number(),
  /** Each is [prerequisite, dependant]. */
  edges: z.array(z.tuple([z.string(), z.string()])),
  /** Another reading is defensible, so a warning or a refusal passes too. */
  ambiguous: z.boolean().default(false),
});
type Expectation = z.infer<typeof Expectation>;

function differences({ tasks }: TaskFile, expected: Expectation): string[] {
  const done = tasks.filter((task) => task.status === 'done').length;
  const found = new Set(tasks.flatMap(({ id, needs }) => needs.map((need) => `${need} -> ${id}`)));
  const wanted = new Set(expected.edges.map((edge) => edge.join(' -> ')));
  return [
    ...(tasks.length === expected.tasks ? [] : [`${tasks.length} tasks, not ${expected.tasks}`]),
    ...(done === expected.done ? [] : [`${done} done, not ${expected.done}`]),
    ...[...wanted].filter((edge) => !found.has(edge)).map((edge) => `missing ${edge}`),
    ...[...found].filter((edge) => !wanted.has(edge)).map((edge) => `unexpected ${edge}`),
  ];
}

function check(folder: string, expected: Expectation): { passed: boolean; notes: string[] } {
  try {
    const source = readTaskText(folder, expected.file);
    const file = readTasks(expected.file, source);
    const warnings = file.warnings.map(({ line, message }) => `line ${line}: ${message}`);
    const flip = expected.ambiguous && file.looksReversed;
    const wrong = differences(flip ? readTasks(expected.file, source, { flip }) : file, expected);
    return {
      passed: wrong.length === 0 || (expected.ambiguous && warnings.length > 0),
      notes: [...wrong, ...warnings],
    };
  } catch (error) {
    return { passed: expected.ambiguous && error instanceof Problem, notes: [messageOf(error)] };
  }
}

const folder = process.argv[2];
if (!folder) {
  console.error('Usage: npm run check:task-files -- FOLDER');
  process.exit(2);
}
const index: unknown = JSON.parse(readFileSync(join(folder, 'index.json'), 'utf8'));
const results = Array.isArray(index)
  ? z
      .array(Case)
      .min(1)
      .parse(index)
      .map((expected) => ({ file: expected.file, ...checkCase(folder, expected) }))
  : z
      .object({ files: z.array(Expectation).min(1) })
      .parse(index)
      .files.map((expected) => ({ file: expected.file, ...check(folder, expected) }));
for (const { file, passed, notes } of results) {
  console.log([`${passed ? 'ok  ' : 'FAIL'} ${file}`, ...notes].join('\n       '));
  if (!passed) process.exitCode = 1;
}
