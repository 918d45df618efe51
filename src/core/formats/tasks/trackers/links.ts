import { isOpen } from '../batches';
import type { Entry, Statement } from '../document';
import type { TaskWarning } from '../types';
import { quote } from '../warnings';

const DEEPEST_PARENT = 50;

/** The links between a tracker's records, which name each other exactly and may name records that are elsewhere. */
export class Links {
  readonly statements: Statement[] = [];
  private readonly needs = new Map<Entry, Set<Entry>>();

  constructor(
    private readonly find: (name: string) => Entry | undefined,
    private readonly warnings: TaskWarning[],
  ) {}

  /** Without names, this states that the task needs nothing. */
  need(entry: Entry, names: readonly string[], line: number = entry.line): void {
    const before = names.flatMap((name) => {
      const found = this.find(name);
      if (!found && isOpen(entry.status)) {
        const message = `Unknown id ${quote(name)}: no task here has it, so this dependency is ignored. It may be finished, or kept elsewhere.`;
        this.warnings.push({ line, message });
      }
      return found ?? [];
    });
    if (before.length > 0 || names.length === 0) this.state(before, entry, line);
  }

  /** A task that is elsewhere is not run, so it is no loss that it cannot wait. */
  block(entry: Entry, names: readonly string[]): void {
    for (const dependant of names.flatMap((name) => this.find(name) ?? [])) this.state([entry], dependant, entry.line);
  }

  /** Comes after all dependencies are known: a task that waits for its parent cannot run before it. */
  nest(entry: Entry, name: string): void {
    const parent = name ? this.find(name) : undefined;
    let depth = 0;
    for (let above = parent; above; above = above.parent) {
      if (above === entry || this.needs.get(entry)?.has(above) || ++depth > DEEPEST_PARENT) return;
    }
    entry.parent ??= parent;
  }

  private state(before: Entry[], entry: Entry, line: number): void {
    const needs = this.needs.get(entry) ?? new Set<Entry>();
    for (const need of before) needs.add(need);
    this.needs.set(entry, needs);
    this.statements.push({ line, relations: [{ before, after: [entry] }] });
  }
}
