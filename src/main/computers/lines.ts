// All that the other computer tells us is in marked lines, because a shell's profile may print at any moment.

export const MARK = '@ralph-studio';

/** A pipe keeps a write of this much, once encoded, in one piece. */
const DATA_BYTES = 3000;
const LINE = new RegExp(`^${MARK} (\\w+) (.*?)\\r?$`);

export function lineOf(tag: string, value: string): string {
  return `\n${MARK} ${tag} ${value}\n`;
}

export function dataLinesOf(bytes: Buffer): string[] {
  return Array.from({ length: Math.ceil(bytes.length / DATA_BYTES) }, (_, index) =>
    lineOf('data', bytes.toString('base64', index * DATA_BYTES, (index + 1) * DATA_BYTES)),
  );
}

export function readLine(line: string): { tag: string; value: string } | undefined {
  const [, tag, value = ''] = LINE.exec(line) ?? [];
  return tag ? { tag, value } : undefined;
}
