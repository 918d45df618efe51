import { stripVTControlCharacters, styleText } from 'node:util';
import { withoutControls } from '../../core/formats/text';
import type { Activity } from '../../core/run/activity';

export const EXIT = { done: 0, notDone: 1, badInput: 2, needsPerson: 3 } as const;

const LOOKS = {
  info: ['·', 'reset'],
  good: ['✓', 'green'],
  bad: ['✗', 'red'],
  attention: ['!', 'yellow'],
} as const;

/** Task files and agents supply much of what is printed, and get no say over the terminal. */
export function print(text: string, stream: NodeJS.WriteStream = process.stdout): void {
  stream.write(`${withoutControls(text)}\n`);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}

export function printActivity(
  { tone, text, particulars }: Pick<Activity, 'tone' | 'text' | 'particulars'>,
  stream: NodeJS.WriteStream,
): void {
  const line = particulars ? `${text} (${particulars})` : text;
  const [sign, colour] = LOOKS[tone];
  stream.write(`${stream.isTTY && stream.hasColors() ? styleText(colour, sign) : sign} ${withoutControls(line)}\n`);
}

/** Prints what a process draws, as text. */
export class PlainOutput {
  private isMidLine = false;

  constructor(private readonly stream: NodeJS.WriteStream) {}

  write(drawn: string): void {
    const text = withoutControls(stripVTControlCharacters(drawn));
    if (!text) return;
    this.stream.write(text);
    this.isMidLine = !text.endsWith('\n');
  }

  endLine(): void {
    if (this.isMidLine) this.write('\n');
  }
}

export function indented(text: string): string {
  return text.replace(/^/gm, '    ');
}
