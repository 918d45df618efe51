// A folder of task files travels as one text, so that it is read, compared and marked as a single file is.

export interface FolderFile {
  name: string;
  text: string;
}

/** No text file holds this character. */
export const SEPARATOR = '\0';
const OPENING = `${SEPARATOR}folder\n`;

export function joinFiles(files: readonly FolderFile[]): string {
  return OPENING + files.map(({ name, text }) => `${SEPARATOR}${name}${SEPARATOR}\n${text}\n`).join('');
}

export function isFolder(source: string): boolean {
  return source.startsWith(OPENING);
}

/** `start` is where a file's text begins in the joined one. */
export function filesIn(source: string): (FolderFile & { start: number })[] {
  return Array.from(source.slice(OPENING.length).matchAll(/\0([^\0]*)\0\n([^\0]*)\n/g), (match) => {
    const [, name = '', text = ''] = match;
    return { name, text, start: OPENING.length + match.index + name.length + 3 };
  });
}
