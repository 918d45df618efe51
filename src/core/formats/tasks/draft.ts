import { Problem } from '../../problem';
import { type EditableDocument, isEditable, type Spellings, whyReadOnly } from './document';
import { type Graph, graphOf } from './graph';
import type { TaskNode } from './nodes';
import { type Opened, openDocument } from './open';
import type { ListedStatus, ReadOptions } from './types';

/** What a task has to read back as. Prerequisites are positions, because an id that comes from a title changes with it. */
export interface Expected {
  id?: string;
  title: string;
  text: string;
  status: ListedStatus;
  needs: number[];
  file?: string;
  timeoutMs?: number;
}

interface Reading extends Pick<Opened, 'spliced'> {
  graph: Graph<EditableDocument>;
}

/** A file during an edit. It only ever moves to a text that reads back as intended. */
export class Draft {
  graph: Graph<EditableDocument>;
  private spliced: Opened['spliced'];

  constructor(
    private readonly name: string,
    public text: string,
    readonly options: ReadOptions,
  ) {
    ({ graph: this.graph, spliced: this.spliced } = this.read(text));
  }

  /** The tasks as they are now, for a step to alter. */
  expected(): Expected[] {
    return this.graph.nodes.map(expectedOf);
  }

  /** `added` is the position of a new task, which "all previous" and ranges may take in. */
  apply(spellings: Spellings, expected: readonly Expected[], added?: number): void {
    for (const splices of spellings) {
      const text = this.spliced(splices);
      const reading = this.tryReading(text);
      if (reading?.graph.nodes.length !== expected.length) continue;
      if (!reading.graph.nodes.every((node, at) => matches(expectedOf(node), expected[at], added))) continue;
      this.text = text;
      ({ graph: this.graph, spliced: this.spliced } = reading);
      return;
    }
    throw new Problem(
      'This change cannot be written without altering what the rest of the file means. Make it in the file itself.',
    );
  }

  private read(text: string): Reading {
    const { document, spliced } = openDocument(this.name, text);
    if (!isEditable(document)) throw new Problem(whyReadOnly(document));
    return { graph: graphOf(document, this.options), spliced };
  }

  private tryReading(text: string): Reading | undefined {
    try {
      return this.read(text);
    } catch (error) {
      if (error instanceof Problem) return undefined;
      throw error;
    }
  }
}

function expectedOf({ entry, needs, title }: TaskNode): Expected {
  const { id, text, status, file, timeoutMs } = entry;
  return { id, title, text, status, file, timeoutMs, needs: Array.from(needs.keys(), (need) => need.position) };
}

function matches(found: Expected, expected: Expected | undefined, added: number | undefined): boolean {
  if (!expected) return false;
  const needs = new Set(expected.needs);
  const foundNeeds = found.needs.filter((position) => position !== added);
  return (
    (['id', 'title', 'text', 'status', 'file', 'timeoutMs'] as const).every((key) => found[key] === expected[key]) &&
    foundNeeds.length === needs.size &&
    foundNeeds.every((position) => needs.has(position))
  );
}
