import type { Span } from '../splice';

/** A task's line while it is read. Each part that is taken turns into spaces, so offsets hold and the title remains. */
export class HeadText {
  rest: string;
  private readonly taken: Span[] = [];

  constructor(
    private readonly text: string,
    private readonly offset: number,
  ) {
    this.rest = text;
  }

  take(start: number, length: number): void {
    this.rest = this.rest.slice(0, start) + ' '.repeat(length) + this.rest.slice(start + length);
    this.taken.push({ start, end: start + length });
  }

  takeMatch(match: RegExpExecArray): void {
    this.take(match.index, match[0].trimEnd().length);
  }

  /** The same stretch as offsets in the file. */
  span(start: number, end: number): Span {
    return { start: this.offset + start, end: this.offset + end };
  }

  /** A match with the spaces before it, as offsets in the file. */
  spanOfMatch(match: RegExpExecArray): Span {
    return this.span(this.text.slice(0, match.index).trimEnd().length, match.index + match[0].trimEnd().length);
  }

  /** Where the title is, and the taken parts that lie within it. */
  remainder(): { span: Span; within: string[] } {
    const to = this.rest.trimEnd().length || this.text.length;
    const from = Math.min(this.rest.length - this.rest.trimStart().length, to);
    const within = this.taken
      .filter(({ start, end }) => start >= from && end <= to)
      .sort((a, b) => a.start - b.start)
      .map(({ start, end }) => this.text.slice(start, end));
    return { span: this.span(from, to), within };
  }
}
