import { stripVTControlCharacters } from 'node:util';
import { withoutControls } from '../../core/formats/text';

const HEAD = 3000;
const TAIL = 9000;

/** The beginning and the end of some output, as plain text that fits in a prompt. */
export class Excerpt {
  private head = '';
  private tail = '';
  private length = 0;

  static of(text: string): string {
    return new Excerpt().add(text).toString();
  }

  static isCut(excerpt: string): boolean {
    return /^\[… \d+ characters left out …\]$/m.test(excerpt);
  }

  add(text: string): this {
    const room = HEAD - this.head.length;
    this.head += text.slice(0, room);
    this.tail = (this.tail + text.slice(room)).slice(-TAIL);
    this.length += text.length;
    return this;
  }

  toString(): string {
    const omitted = this.length - this.head.length - this.tail.length;
    const text = this.head + (omitted > 0 ? `\n[… ${omitted} characters left out …]\n` : '') + this.tail;
    return withoutControls(stripVTControlCharacters(text).replace(/\r+\n?/g, '\n')).trim();
  }
}
