import Papa from 'papaparse';
import { Problem } from '../../../problem';
import { limitColumns } from '../limits';
import type { Lines } from '../lines';
import type { Span } from '../splice';

/** Its span is that of its text: inside any quotes, and without the spaces around it. */
interface Cell extends Span {
  text: string;
}

export interface CsvRow {
  line: number;
  cells: Cell[];
  /** Before the line end. */
  end: number;
}

/** The first `most` rows that are not empty, each cell with its place in the file. */
export function readCsv(lines: Lines, most: number): { rows: CsvRow[]; delimiter: string } {
  // One kind of line end, at the same offsets.
  const text = lines.source.replaceAll('\r\n', ' \n').replaceAll('\r', '\n');
  const rows: CsvRow[] = [];
  let delimiter = ',';
  let done = 0;
  Papa.parse<string[]>(`${text}\n`, {
    newline: '\n',
    skipEmptyLines: 'greedy',
    delimitersToGuess: [',', ';', '\t', '|'],
    step({ data, errors, meta }, parser) {
      delimiter = meta.delimiter;
      const emptyRows = new RegExp(`(?:(?:[^\\S\\n]|"[ \\t]*"|[${delimiter.trim()}])*\\n)*`).exec(text.slice(done));
      const start = done + (emptyRows?.[0].length ?? 0);
      const line = lines.numberAt(start);
      if (errors.some(({ type }) => type === 'Quotes')) {
        throw new Problem(
          `Line ${line}: a quote in this row is not closed where its cell ends. Write a quote inside a cell as "".`,
        );
      }
      limitColumns(data.length, line);
      done = meta.cursor;
      const { end } = lines.lineAt(done - 1);
      rows.push({ line, end, cells: cellsOf(data, text, { start, end }, delimiter) });
      if (rows.length >= most) parser.abort();
    },
  });
  return { rows, delimiter };
}

function cellsOf(values: readonly string[], text: string, row: Span, delimiter: string): Cell[] {
  let at = row.start;
  return values.map((value) => {
    const isQuoted = text[at] === '"';
    const spelled = isQuoted ? value.replaceAll('"', '""') : value;
    const from = at + Number(isQuoted);
    const start = Math.min(from + spelled.length - spelled.trimStart().length, row.end);
    at = text.indexOf(delimiter, from + spelled.length) + 1;
    const lines = value.trim().split('\n');
    return { start, end: start + spelled.trim().length, text: lines.map((line) => line.trimEnd()).join('\n') };
  });
}
