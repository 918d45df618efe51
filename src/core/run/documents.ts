import type { Document } from './events';
import type { Task } from './task';
import { ask } from './transitions';

export function latestDocument({ notes }: Task): Document | undefined {
  return notes.findLast((note) => note.document)?.document;
}

/** The task with the person's text in place of the document that they were asked about, or else of its newest. */
export function withEditedDocument(task: Task, text: string, at: number): Task {
  const title = (task.question?.document ?? latestDocument(task))?.title;
  if (title === undefined) return task;
  const document = { title, text };
  const position = task.notes.findLastIndex((note) => note.document?.title === title);
  const note = task.notes[position];
  return {
    ...(task.question?.document ? ask(task, { ...task.question, document }) : task),
    // A document from an earlier loop stays as it was there, and this task carries the edit on.
    notes: note
      ? task.notes.with(position, { ...note, document })
      : [...task.notes, { stage: task.stage, status: 'done', document }],
    documentAt: at,
  };
}
