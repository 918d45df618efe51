/** Without the characters that could steer a terminal. Line feeds and tabs stay. */
export function withoutControls(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '');
}

/** Undefined for text that is not JSON, such as a line that a crash has torn. */
export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** In pieces of about this length. Both halves of a surrogate pair stay together: a strict parser refuses either alone. */
export function* inPieces(text: string, length: number): Generator<string> {
  for (let at = 0, end = 0; at < text.length; at = end) {
    end = at + length + Number((text.codePointAt(at + length - 1) ?? 0) > 0xffff);
    yield text.slice(at, end);
  }
}

/** FNV-1a. */
export function digestOf(text: string): number {
  let digest = 0x811c9dc5;
  for (let at = 0; at < text.length; at += 1) digest = Math.imul(digest ^ text.charCodeAt(at), 0x01000193);
  return digest;
}
