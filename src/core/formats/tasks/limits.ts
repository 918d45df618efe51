import { LIMITS } from '../../limits';
import { Problem } from '../../problem';

const MOST_LINKS = 1_000_000;
const MOST_LINES = 500_000;
const MOST_COLUMNS = 5000;

function tooMany(line: number, most: number, things: string): Problem {
  return new Problem(
    `Line ${line}: the file has more than ${most.toLocaleString('en')} ${things}. Split it into smaller files.`,
  );
}

/** Reading takes memory for every line, even an empty one. */
export function limitLines(count: number): void {
  if (count > MOST_LINES) throw tooMany(count, MOST_LINES, 'lines');
}

export function limitColumns(count: number, line: number): void {
  if (count > MOST_COLUMNS) throw tooMany(line, MOST_COLUMNS, 'columns');
}

export function limitTasks<T>(tasks: readonly T[], lineOf: (task: T) => number): void {
  const surplus = tasks[LIMITS.tasks];
  if (surplus) throw tooMany(lineOf(surplus), LIMITS.tasks, 'tasks');
}

/** Groups and "all previous" multiply: a small file could otherwise ask for more links than fit in memory. */
export function linkCounter(): (links: number, line: number) => void {
  let total = 0;
  return (links, line) => {
    total += links;
    if (total > MOST_LINKS) throw tooMany(line, MOST_LINKS, 'links between tasks');
  };
}
