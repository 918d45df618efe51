import type { Entry, TaskDocument } from '../document';
import { insert, replace, type Splice } from '../splice';
import { ownWords, type StatusWords } from '../status';
import type { Columns } from './columns';
import type { CsvRow } from './csv';

type Marks = Pick<TaskDocument<Entry & { row: CsvRow }>, 'mark' | 'lacks' | 'roomForMarks'>;

const WORDS: StatusWords = {
  todo: 'To Do',
  running: 'In Progress',
  done: 'Done',
  failed: 'Failed',
  skipped: 'Skipped',
};
/** What a column named "Done" holds. */
const FLAGS: StatusWords[] = [
  { done: 'TRUE', todo: 'FALSE' },
  { done: 'true', todo: 'false' },
  { done: 'True', todo: 'False' },
  { done: 'Yes', todo: 'No' },
  { done: 'yes', todo: 'no' },
  { done: 'Y', todo: 'N' },
  { done: '1', todo: '0' },
];

/** A sheet that has no column for the status gets one at its right. */
export function sheetMarks(rows: readonly CsvRow[], { header, status, flag }: Columns, delimiter: string): Marks {
  const isFlag = status.length === 0 && flag.length > 0;
  const stated = status[0] ?? flag[0];
  const column = stated ?? header.cells.length;
  const used = rows.map(({ cells }) => cells[column]?.text ?? '');
  const words: StatusWords = isFlag
    ? (FLAGS.find((pair) => Object.values(pair).some((word) => used.includes(word))) ?? { done: 'x' })
    : { ...WORDS, ...ownWords(used) };
  const padding = ({ cells }: CsvRow): string => delimiter.repeat(Math.max(0, column + 1 - cells.length));
  return {
    lacks: isFlag ? ['running', 'failed', 'skipped'] : [],
    roomForMarks: () =>
      stated === undefined
        ? [insert(header.end, `${delimiter}Status`), ...rows.map((row) => insert(row.end, padding(row)))]
        : [],
    mark({ row }, mark): Splice[] {
      const [cell, word] = [row.cells[column], words[mark] ?? ''];
      return [cell ? replace(cell, word) : insert(row.end, (stated === undefined ? '' : padding(row)) + word)];
    },
  };
}
