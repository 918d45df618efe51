// Kiro's plans: numbered boxes, each with the requirements that it meets.
import type { ListedStatus } from '../types';
import type { Block } from './blocks';
import type { MarkdownEntry } from './entry';
import type { Row } from './rows';

/** Kiro writes this line in the language of the plan. */
const REQUIREMENTS =
  /^[*_]{1,2}(validates: )?requirements?\b[^\d]{0,6}(\d|all\b)|^_[\p{L} ]{2,20}[:：] ?\d+\.\d[\d., 、-]*_$/iu;

/** In progress, and queued. */
export const KIRO_MARKS: Record<string, ListedStatus> = { '-': 'running', '~': 'todo' };

function isNumbered({ box, leading }: Block): boolean {
  return box !== undefined && /^\d/.test(leading?.id ?? '');
}

export function isKiro(name: string, blocks: readonly Block[], rows: readonly Row[]): boolean {
  if (/(^|[\\/])\.kiro[\\/]specs[\\/]/.test(name)) return true;
  return (
    blocks.some(isNumbered) &&
    (blocks.some(({ isOptional }) => isOptional) ||
      rows.some(({ kind, content }) => kind === 'prose' && REQUIREMENTS.test(content.replaceAll('\\', ''))))
  );
}

/** 2.1 is a sub-task of 2, however it is indented. */
export function nestByNumber(entries: readonly MarkdownEntry[]): void {
  const above = new Map<string, MarkdownEntry>();
  for (const entry of entries) {
    if (!entry.id || !isNumbered(entry.block)) continue;
    const parts = entry.id.split('.').slice(0, 10);
    const owners = parts.slice(1).map((_, at) => above.get(parts.slice(0, at + 1).join('.')));
    entry.parent = owners.findLast((owner) => owner !== undefined) ?? entry.parent;
    above.set(entry.id, entry);
  }
}
