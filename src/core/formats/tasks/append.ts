import { editTasks } from './edit';
import { readTasks } from './read';
import type { ListedTask } from './types';

export interface NewTask {
  title: string;
  text: string;
  /** The positions, from 0, of earlier tasks in the same list. */
  needs: number[];
}

/**
 * Adds tasks in the file's own style or, to a file without any, as `## PREFIX-1: Title`. An open task with the same
 * title and text is not added again, so this is safe to repeat. Gives the new text, and the id of each task.
 */
export function appendTasks(
  name: string,
  source: string,
  tasks: NewTask[],
  idPrefix: string,
): { text: string; ids: string[] } {
  const read = (text: string): ListedTask[] => readTasks(name, text, { allowEmpty: true }).tasks;
  const squeezed = (text: string): string => text.replace(/\s+/g, '');
  const ids: string[] = [];
  let text = source;
  let known = read(text);

  for (const task of tasks) {
    const twin = known.find(
      (each) =>
        each.status === 'todo' &&
        !ids.includes(each.id) &&
        squeezed(each.title + each.text) === squeezed(task.title + task.text),
    );
    if (twin) {
      ids.push(twin.id);
      continue;
    }
    const before = new Set(known.map((each) => each.id));
    text = known.length
      ? editTasks(name, text, { kind: 'add', ...task, needs: task.needs.flatMap((position) => ids[position] ?? []) })
      : addFirst(name, text, task, `${idPrefix}-1`);
    known = read(text);
    ids.push(known.find((each) => !before.has(each.id))?.id ?? '');
  }
  return { text, ids };
}

function addFirst(name: string, source: string, { title, text }: NewTask, id: string): string {
  if (!/\.(md|markdown)$/i.test(name)) return editTasks(name, source, { kind: 'add', title, text });
  const newline = source.includes('\r\n') ? '\r\n' : '\n';
  const seeded = `${source.trimEnd()}${source.trim() && newline.repeat(2)}## ${id}: New${newline}`;
  return editTasks(name, seeded, { kind: 'change', id, title, text });
}
