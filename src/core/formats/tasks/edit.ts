import { Problem } from '../../problem';
import { Draft } from './draft';
import { addTask, dropEdges, linkTask, removeTask, setText, setTitle } from './edit-steps';
import { taskFileOf } from './graph';
import { idKey } from './ids';
import type { TaskNode } from './nodes';
import { CycleProblem } from './sort';
import type { ReadOptions, TaskEdit } from './types';
import { quote } from './warnings';

export function editTasks(name: string, source: string, edit: TaskEdit, options: ReadOptions = {}): string {
  const draft = new Draft(name, source, options);
  perform(draft, edit);
  if (edit.kind === 'add' || edit.kind === 'link') refuseCycle(draft);
  return draft.text;
}

function perform(draft: Draft, edit: TaskEdit): void {
  switch (edit.kind) {
    case 'add': {
      const needs = (edit.needs ?? []).map((id) => find(draft, id).position);
      const position = addTask(draft, oneLine(edit.title));
      setText(draft, position, tidy(edit.text ?? ''));
      linkTask(
        draft,
        position,
        needs.map((need) => (need >= position ? need + 1 : need)),
      );
      return;
    }
    case 'change': {
      const { position } = find(draft, edit.id);
      if (edit.title !== undefined) setTitle(draft, position, oneLine(edit.title));
      if (edit.text !== undefined) setText(draft, position, tidy(edit.text));
      return;
    }
    case 'link':
      linkTask(draft, find(draft, edit.id).position, [find(draft, edit.needs).position]);
      return;
    case 'unlink': {
      const task = find(draft, edit.id);
      const need = find(draft, edit.needs);
      if (!task.needs.has(need)) {
        throw new Problem(
          `The file does not say that ${quote(task.id)} needs ${quote(need.id)}, so there is no link to remove. Any order between them comes from their places in the file.`,
        );
      }
      dropEdges(draft, (before, after) => before === need.id && after === task.id);
      return;
    }
    case 'remove':
      removeTask(draft, find(draft, edit.id).position);
      return;
    default:
      edit satisfies never;
  }
}

function find(draft: Draft, id: string): TaskNode {
  const key = idKey(id);
  const node = draft.graph.nodes.find((other) => idKey(other.id) === key);
  if (!node) throw new Problem(`The file has no task ${quote(id)}.`, 'not-found');
  return node;
}

function refuseCycle(draft: Draft): void {
  try {
    taskFileOf(draft.graph, draft.options);
  } catch (error) {
    if (!(error instanceof CycleProblem)) throw error;
    throw new Problem(`That would leave a cycle (${error.path}), in which no task can start.`);
  }
}

function oneLine(title: string): string {
  const line = title.replace(/\s+/g, ' ').trim();
  if (!line) throw new Problem('A task needs a title.');
  return line;
}

function tidy(text: string): string {
  return text
    .split(/\r\n?|\n/)
    .map((line) => line.trimEnd())
    .join('\n')
    .trim();
}
