// A text names its screenshots in lines of their own, so they go wherever the text goes: a draft, a task file, a run.
import { LIMITS } from '../limits';

const NAME = '[0-9a-f]{16}\\.(?:png|jpeg|gif|webp)';
const MENTION = new RegExp(`\\n{0,2}\\[Screenshot (${NAME})\\]`, 'g');
const SIGNATURES = {
  png: /^\x89PNG\r\n.{6}IHDR/s,
  jpeg: /^\xff\xd8\xff/,
  gif: /^GIF8[79]a/,
  webp: /^RIFF.{4}WEBPVP8/s,
};

/** A digest of its bytes, and its type. */
export const SCREENSHOT_NAME = new RegExp(`^${NAME}$`);
export const SCREENSHOT_TYPES: string[] = Object.keys(SIGNATURES).map((type) => `image/${type}`);

export const TOO_MANY_SCREENSHOTS = `A task can have up to ${LIMITS.screenshots} screenshots.`;
export const SCREENSHOT_SIZE = `${LIMITS.screenshotBytes / 2 ** 20} MB`;
export const NOT_AN_IMAGE = 'is not a PNG, JPEG, GIF or WebP image';

export function screenshotsIn(text: string): string[] {
  return [...new Set([...text.matchAll(MENTION)].flatMap(([, name]) => name ?? []))];
}

/** Gives back exactly the words that `withScreenshots` was given, so that a text can be split while it is typed. */
export function withoutScreenshots(text: string): string {
  return text.replace(MENTION, '');
}

export function withScreenshots(words: string, names: string[]): string {
  const lines = [...new Set(names)].map((name) => `[Screenshot ${name}]`).join('\n');
  return words && lines ? `${words}\n\n${lines}` : words + lines;
}

/** By its first bytes, whatever the file is called. */
export function imageTypeOf(bytes: Uint8Array): string | undefined {
  const start = String.fromCharCode(...bytes.subarray(0, 16));
  return Object.entries(SIGNATURES).find(([, signature]) => signature.test(start))?.[0];
}
