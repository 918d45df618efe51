import { Problem } from '../../../problem';
import type { EditableDocument, TaskDocument } from '../document';
import { Lines } from '../lines';
import { isBeads, openBeads } from '../trackers/beads';
import { isSprintStatus, openSprintStatus } from '../trackers/bmad';
import { add } from './add';
import type { StructuredEntry } from './entry';
import { jsonLinesTree, jsonTree } from './json-tree';
import { mark, vocabularyOf } from './mark';
import { readStructured } from './read';
import { Syntax } from './syntax';
import { pairIn, textOf, type Value } from './tree';
import { link, remove, setText, setTitle } from './write';
import { yamlTree } from './yaml-tree';

type Format = 'yaml' | 'json' | 'jsonl';

export function openStructured(format: Format, source: string): TaskDocument {
  const syntax = new Syntax(new Lines(source), format !== 'yaml');
  const root = treeOf(format, syntax.lines);
  if (format !== 'yaml' && isBeads(root)) return openBeads(root, syntax);
  if (isSprintStatus(root)) return openSprintStatus(root, syntax);
  const document = openList(root, syntax);
  return format === 'jsonl' ? { ...document, keptIn: 'the program that wrote this file' } : document;
}

function openList(root: Value | undefined, syntax: Syntax): EditableDocument<StructuredEntry> {
  const file = readStructured(root, syntax);
  const vocabulary = vocabularyOf(file);
  const { objective, entries, statements, warnings } = file;
  return {
    objective,
    request: textOf(pairIn(root, ['request'])?.value),
    entries,
    statements,
    warnings,
    lacks: vocabulary.lacks,
    mark: (entry, status) => mark(syntax, vocabulary, entry, status),
    add: (id, title) => [add(file, vocabulary, id, title)],
    setTitle: (entry, title) => setTitle(file, entry, title),
    setText: (entry, text) => setText(file, entry, text),
    link: (entry, _id, needs) => link(file, entry, needs),
    remove: (repeats) => remove(file, repeats),
  };
}

function treeOf(format: Format, lines: Lines): Value | undefined {
  if (lines.source.trimStart().startsWith('```')) {
    throw new Problem('The file is wrapped in a Markdown code fence. Remove the two lines with ```.');
  }
  try {
    if (format === 'yaml') return yamlTree(lines);
    return format === 'json' || /^\s*\[/.test(lines.source) ? jsonTree(lines) : jsonLinesTree(lines);
  } catch (error) {
    if (error instanceof RangeError) throw new Problem('The file is nested too deeply to be a list of tasks.');
    throw error;
  }
}
