import type { EditableDocument } from '../document';
import { Lines } from '../lines';
import type { MarkdownEntry } from './entry';
import { link } from './link';
import { readMarkdown } from './read';
import { add, follower, mark, remove, setText, setTitle } from './write';

export function openMarkdown(name: string, source: string): EditableDocument<MarkdownEntry> {
  const file = readMarkdown(name, new Lines(source));
  const { objective, entries, statements, warnings, sequential } = file;
  return {
    objective,
    entries,
    statements,
    warnings,
    sequential,
    lacks: file.isKiro ? ['failed', 'skipped'] : [],
    mark: (entry, status) => mark(file, entry, status),
    add: (id, title) => add(file, id, title),
    follower: () => follower(file),
    setTitle,
    setText: (entry, text) => setText(file, entry, text),
    link: (entry, id, needs, flip) => link(file, entry, id, needs, flip),
    remove: (repeats) => remove(file, repeats),
  };
}
