import type { Document } from './events';
import type { Item } from './state';
import { ask } from './transitions';

export function latestDocument({ notes }: Item): Document | undefined {
  return notes.findLast((note) => note.document)?.document;
}

/** The item with the person's text in place of the document that they were asked about, or else of its newest. */
export function withEditedDocument(item: Item, text: string, at: number): Item {
  const title = (item.question?.document ?? latestDocument(item))?.title;
  if (title === undefined) return item;
  const document = { title, text };
  const position = item.notes.findLastIndex((note) => note.document?.title === title);
  const note = item.notes[position];
  return {
    ...(item.question?.document ? ask(item, { ...item.question, document }) : item),
    // A document from an earlier loop stays as it was there, and this item carries the edit on.
    notes: note
      ? item.notes.with(position, { ...note, document })
      : [...item.notes, { stage: item.stage, status: 'done', document }],
    documentAt: at,
  };
}
