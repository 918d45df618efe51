// A sample whose every task is listed, by title.
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { batchesOf, readTasks, type TaskFile } from '../src/core/formats/tasks';
import { messageOf } from '../src/core/problem';
import { readTaskText } from '../src/main/engine/task-file';

const Reading = z.array(z.object({ title: z.string(), status: z.string(), needs: z.array(z.string()) }));

export const Case = z.object({
  file: z.string(),
  tasks: Reading,
  /** Other readings that pass. */
  either: z.array(Reading).default([]),
  /** Each is [a task of an earlier batch, one of a later batch]. */
  before: z.array(z.tuple([z.string(), z.string()])).default([]),
  minWarnings: z.number().default(0),
  maxWarnings: z.number().default(0),
});
type Case = z.infer<typeof Case>;

function differences({ tasks, warnings }: TaskFile, expected: Case): string[] {
  const titles = new Map(tasks.map(({ id, title }) => [id, title]));
  const titlesOf = (ids: string[]): string[] => ids.map((id) => titles.get(id) ?? id);
  const found = tasks.map(({ title, status, needs }) => ({ title, status, needs: titlesOf(needs).sort() }));
  const isRight = [expected.tasks, ...expected.either].some((reading) =>
    isDeepStrictEqual(
      found,
      reading.map((task) => ({ ...task, needs: task.needs.toSorted() })),
    ),
  );
  const batches = batchesOf(tasks).map(titlesOf);
  const batchOf = (title: string): number => batches.findIndex((batch) => batch.includes(title));
  const { minWarnings, maxWarnings } = expected;
  return [
    ...(isRight ? [] : [`read as ${JSON.stringify(found)}`]),
    ...expected.before
      .filter(([earlier, later]) => batchOf(earlier) < 0 || batchOf(earlier) >= batchOf(later))
      .map(([earlier, later]) => `"${earlier}" does not run before "${later}"`),
    ...(warnings.length < minWarnings || warnings.length > maxWarnings
      ? [`${warnings.length} warnings, not ${minWarnings} to ${maxWarnings}`]
      : []),
  ];
}

export function checkCase(folder: string, expected: Case): { passed: boolean; notes: string[] } {
  try {
    const file = readTasks(expected.file, readTaskText(folder, expected.file));
    const wrong = differences(file, expected);
    const warnings = file.warnings.map(({ line, message }) => `line ${line}: ${message}`);
    return { passed: wrong.length === 0, notes: [...wrong, ...warnings] };
  } catch (error) {
    return { passed: false, notes: [messageOf(error)] };
  }
}
