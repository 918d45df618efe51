import { MOST_MENTIONS } from '../../../core/api/named-files';

const QUOTED_OR_WORD = /`([^`\n]{1,300})`|[^\s`'"“”‘’()[\]<>*,;:]+/g;
const FILE_LIKE = /^[^\0]*(\.\p{L}[\p{L}\p{N}]*|\/[^/\0]+)$/u;
const LONGEST = 300;

/** What in a text could be a file's path. Only the disk can tell which of them are. */
export function mentionsIn(text: string): string[] {
  const found = new Set<string>();
  for (const [word, quoted] of text.matchAll(QUOTED_OR_WORD)) {
    const candidate = quoted ?? word;
    if (candidate.length > LONGEST) continue;
    const path = candidate.replace(/[.!?]+$|(:\d+)+$/, '');
    if (FILE_LIKE.test(path) && !path.startsWith('//')) found.add(path);
    if (found.size === MOST_MENTIONS) break;
  }
  return [...found];
}
