// Comments in Markdown by which we know our own text again. We often post from the same account as a person.

export function marker(name: string, value: string): string {
  return `<!-- ralph-studio:${name} ${value} -->`;
}

/** One that somebody quotes does not begin a line. */
export function isOurs(body: string): boolean {
  return /^<!-- ralph-studio\b/m.test(body);
}

/** FNV-1a. A forge's editor changes line ends and outer spaces, so those do not count. */
export function digestOf(text: string): string {
  let hash = 0x811c9dc5;
  for (const character of text.replace(/\s+/g, ' ').trim())
    hash = Math.imul(hash ^ (character.codePointAt(0) ?? 0), 0x01000193);
  return (hash >>> 0).toString(16);
}

export function section(name: string, text: string): string {
  return `${marker(name, digestOf(text))}\n\n${text && `${text}\n\n`}${marker(name, 'end')}`;
}

/** Replaces what `section` wrote, unless somebody has edited or removed it. */
export function withSection(body: string, name: string, text: string): string {
  const written = new RegExp(`${marker(name, '([\\da-f]+)')}([^]*?)${marker(name, 'end')}`);
  return body.replace(written, (whole, digest, old) => (digestOf(old) === digest ? section(name, text) : whole));
}
