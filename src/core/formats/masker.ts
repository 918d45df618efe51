import type { CastEvent } from './asciicast';
import { inPieces } from './text';

const MASK = '[masked]';
/** Shorter values, such as `true` or `3000`, would be found all over ordinary text. */
const SHORTEST = 6;
/** A regular expression refuses a literal of some 32,000 characters, so a long value is known by its pieces. */
const LONGEST = 2048;
const SHORTEST_CLIPPED = 8;
// biome-ignore lint/suspicious/noControlCharactersInRegex: it matches a terminal's escape sequences
const COLOUR = /\x1b\[[\d;]*[mK]/g;
/** The journal's own vocabulary. Masking part of one of these would make it unreadable. */
const VOCABULARY = new Set([
  'type',
  'kind',
  'status',
  'how',
  'cause',
  'expect',
  'mark',
  'wait',
  'severity',
  'phase',
  'deliver',
  'choice',
  'why',
]);

/** Masks one text that arrives in pieces. */
export interface MaskedStream {
  /** Gives what is decided. An end that reads like the beginning of a secret is held back. */
  add(piece: string): string;
  held(): string;
  /** Gives what is held. If it does turn out to begin a secret, the rest of that is still masked. */
  release(): string;
}

/** Replaces known values, and counts how often it has. */
export class Masker {
  count = 0;
  private readonly forms: string[];
  private readonly pattern: RegExp;

  constructor(secrets: string[]) {
    const escaped = (text: string): string => JSON.stringify(text).slice(1, -1);
    // A terminal changes line ends, so a value of several lines is known by each of them.
    const forms = secrets
      .flatMap((secret) => secret.split(/[\r\n]+/))
      .flatMap((line) => [...inPieces(line.trim(), LONGEST)])
      .filter((line) => line.length >= SHORTEST)
      // Twice escaped is how a stream of JSON quotes a file of JSON.
      .flatMap((line) => [line, escaped(line), escaped(escaped(line)), encodeURIComponent(line)]);
    this.forms = [...new Set(forms)].sort((a, b) => b.length - a.length);
    const choices = this.forms.map((form) => form.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
    this.pattern = new RegExp(choices.join('|') || '(?!)', 'g');
  }

  text(text: string): string {
    const whole = this.rejoined(text);
    return this.cover(whole, 0, () => whole.length).masked;
  }

  json(value: unknown): string {
    return JSON.stringify(value, (key, each) =>
      typeof each === 'string' && !(VOCABULARY.has(key) && /^[a-z-]+$/i.test(each)) ? this.text(each) : each,
    );
  }

  /** For text whose long lines were cut off with an ellipsis, perhaps in the middle of a secret. */
  clipped(text: string): string {
    return this.text(text).replace(/[^…]*(…|$)/g, (part, ellipsis) => {
      const from = ellipsis ? this.undecidedFrom(part.slice(0, -1), 0) : part.length;
      return part.length - from > SHORTEST_CLIPPED ? `${part.slice(0, from)}${MASK}…` : part;
    });
  }

  stream(): MaskedStream {
    let undecided = '';
    /** How much of it has been released. */
    let shown = 0;
    return {
      add: (piece) => {
        const text = undecided + this.rejoined(piece);
        const { masked, limit, end } = this.cover(text, shown, (from) => this.undecidedFrom(text, from));
        [undecided, shown] = [text.slice(limit), end - limit];
        return masked;
      },
      held: () => undecided.slice(shown),
      release: () => {
        const { masked, end } = this.cover(undecided, shown, () => undecided.length);
        shown = end;
        return masked;
      },
    };
  }

  /** Output is masked as one text, however it was cut into events. Each event keeps its time. */
  async *events(events: AsyncIterable<CastEvent>): AsyncGenerator<CastEvent> {
    const stream = this.stream();
    /** From the last output on, which is given back what was held of it if that proves harmless. */
    const waiting: CastEvent[] = [];
    const settled = (late: string): CastEvent[] =>
      waiting.splice(0).map(([interval, code, data]) => [interval, code, code === 'o' ? data + late : data]);
    for await (const [interval, code, data] of events) {
      if (code === 'o') {
        const [held, text] = [stream.held(), stream.add(data)];
        const late = text.startsWith(held) ? held : '';
        yield* settled(late);
        waiting.push([interval, code, text.slice(late.length)]);
      } else waiting.push([interval, code, code === 'm' ? this.text(data) : data]);
      if (!stream.held()) yield* settled('');
    }
    yield* settled(stream.release());
  }

  /** The masked text from `start` to `end`. `limitFrom` says where to stop, and is asked again if a secret runs past that. */
  private cover(
    text: string,
    start: number,
    limitFrom: (from: number) => number,
  ): { masked: string; limit: number; end: number } {
    let [masked, at, limit] = ['', start, limitFrom(0)];
    this.pattern.lastIndex = 0;
    for (let match = this.pattern.exec(text); match && match.index < limit; match = this.pattern.exec(text)) {
      const end = this.pattern.lastIndex;
      if (end > limit) limit = limitFrom(end);
      if (end <= at) continue;
      masked += text.slice(at, match.index) + MASK;
      at = end;
      this.count += 1;
    }
    return { masked: masked + text.slice(at, limit), limit, end: Math.max(at, limit) };
  }

  /** Where the end of the text starts to read like the beginning of a secret, at `earliest` or later. */
  private undecidedFrom(text: string, earliest: number): number {
    let from = text.length;
    for (const form of this.forms) {
      const first = form.charAt(0);
      let at = text.indexOf(first, Math.max(earliest, text.length - form.length + 1));
      while (at >= 0 && at < from && !form.startsWith(text.slice(at))) at = text.indexOf(first, at + 1);
      if (at >= 0) from = Math.min(from, at);
    }
    return from;
  }

  /** `grep` colours the part of a secret that it found, and a log would join the parts. Such colours go to the word's end. */
  private rejoined(text: string): string {
    const isFound = (each: string): boolean => each.search(this.pattern) >= 0;
    if (!text.includes('\x1b') || !isFound(text.replace(COLOUR, ''))) return text;
    return text.replace(/\S+/g, (word) => {
      const plain = word.replace(COLOUR, '');
      return isFound(plain) && !isFound(word) ? plain + word.match(COLOUR)?.join('') : word;
    });
  }
}
