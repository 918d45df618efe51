import { limitLines } from './limits';
import type { Span } from './splice';

/** A text's lines by offset, whatever its line ends. */
export class Lines {
  /** The line end that new lines get. */
  readonly eol: string;
  /** Each line without its line end. */
  readonly spans: Span[] = [];

  constructor(readonly source: string) {
    this.eol = /\r\n?|\n/.exec(source)?.[0] ?? '\n';
    let start = 0;
    for (const match of source.matchAll(/\r\n?|\n/g)) {
      this.spans.push({ start, end: match.index });
      limitLines(this.spans.length);
      start = match.index + match[0].length;
    }
    this.spans.push({ start, end: source.length });
  }

  /** Counts from 1. */
  numberAt(offset: number): number {
    let low = 0;
    let high = this.spans.length;
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((this.spans[middle]?.start ?? 0) <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  }

  lineAt(offset: number): Span {
    return this.spans[this.numberAt(offset) - 1] ?? { start: 0, end: 0 };
  }

  /** The text between the start of the line and the offset. */
  lead(offset: number): string {
    return this.source.slice(this.lineAt(offset).start, offset);
  }

  /** The whole lines that a span touches, with the line end before them: a last line may have none after it. */
  whole({ start, end }: Span): Span {
    const above = this.spans[this.numberAt(start) - 2];
    if (above) return { start: above.end, end: this.lineAt(end).end };
    return { start: 0, end: this.spans[this.numberAt(end)]?.start ?? this.source.length };
  }

  /** New lines, ready to be inserted at the end of an existing one. */
  below(lines: readonly string[]): string {
    return lines.map((line) => this.eol + line).join('');
  }
}
