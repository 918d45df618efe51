// A repository's template for pull requests.
import type { ForgeKind } from './types';

export const TEMPLATE_BYTES = 16_000;

const FOLDERS: Record<ForgeKind, string[]> = {
  github: ['.github/', '', 'docs/', '.gitea/', '.forgejo/'],
  gitea: ['', '.forgejo/', '.gitea/', '.github/', 'docs/'],
};
const NAME = /^(.*\/)?pull_request_template(\.md|\.markdown|\.txt|\.ya?ml|\/[^/]+\.md)?$/i;
/** Such as "Fixes #123", given as an example. */
const EXAMPLE =
  /\b((?:clos|fix|resolv)\w*[\s:*_]+(?:(?:[\w.-]+\/[\w.-]+)?[#!]|GH-|https?:\S+\/(?:issues|pulls?)\/))(?=\d)/gi;

/** A folder of templates has no default, unless it holds only one or one of that name. */
export function templateAmong(paths: string[], kind: ForgeKind): string | undefined {
  const found = paths.flatMap((path) => {
    const [isNamed, folder = '', ending = ''] = NAME.exec(path) ?? [];
    const rank = FOLDERS[kind].indexOf(folder.toLowerCase());
    const isForm = /^\.ya?ml$/i.test(ending);
    return isNamed && rank >= 0 ? { path, rank: rank + (isForm ? 10 : 0), isOneOfMany: ending.startsWith('/') } : [];
  });
  const [single] = found.filter(({ isOneOfMany }) => !isOneOfMany).sort((a, b) => a.rank - b.rank);
  const usual = found.find(({ path }) => /\/(default|pull_request_template)\.md$/i.test(path));
  return (single ?? usual ?? (found.length === 1 ? found[0] : undefined))?.path;
}

/** One of Gitea's forms, as the Markdown that it would make with nothing filled in. */
export function formAsMarkdown(form: unknown): string {
  const listed = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
  return listed(Object(form).body)
    .flatMap((field) => {
      const { type, attributes } = Object(field);
      const { label, options } = Object(attributes);
      const boxes = type === 'checkboxes' ? listed(options).map((option) => `- [ ] ${Object(option).label}\n`) : [];
      return typeof label === 'string' ? `### ${label}\n\n${boxes.join('')}` : [];
    })
    .join('\n');
}

export interface Block {
  /** Empty for what comes before the first heading. */
  heading: string;
  /** Its heading and the hints under that. An answer goes between the two. */
  lead: string;
  rest: string;
}

/** Split at its headings. A comment or a code block that it leaves open is closed, since our text follows. */
export function blocksOf(template: string): Block[] {
  const lines = template
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n')
    .replace(/^---[ \t]*\n(?=[\w-]+:)[\s\S]*?\n---[ \t]*(\n|$)/, '')
    .replace(EXAMPLE, '$1\u200b')
    .split('\n');
  let block: Block = { heading: '', lead: '', rest: '' };
  const blocks = [block];
  let closer = '';
  for (const [at, line] of lines.entries()) {
    const heading = closer ? undefined : headingOf(line, lines[at + 1] ?? '');
    if (heading) {
      block = { heading, lead: '', rest: '' };
      blocks.push(block);
    }
    const isHint = closer === '-->' || /^\s*(<!--|$|[=-]{3,}\s*$)/.test(line);
    block[heading || (isHint && !block.rest) ? 'lead' : 'rest'] += `${line}\n`;
    closer = closerAfter(line, closer);
  }
  block[block.rest ? 'rest' : 'lead'] += closer;
  return blocks;
}

function headingOf(line: string, next: string): string | undefined {
  const [, hashed, bold] = /^ {0,3}#{1,6}\s(.*)|^\*\*([^*]+)\*\*:?\s*$/.exec(line) ?? [];
  const isUnderlined = /^\w/.test(line) && /^(={3,}|-{3,})\s*$/.test(next);
  return (hashed ?? bold ?? (isUnderlined ? line : undefined))?.replace(/<!--.*/, '').trim();
}

/** What would end the comment or the code block that is open after this line. */
function closerAfter(line: string, closer: string): string {
  const fence = /^ {0,3}(`{3,}(?!.*`)|~{3,})/.exec(line)?.[1];
  if (closer && closer !== '-->') return fence?.startsWith(closer) && line.trim() === fence ? '' : closer;
  if (!closer && fence) return fence;
  const last = line
    .replace(/`[^`]*`/g, '')
    .match(/<!--|-->/g)
    ?.at(-1);
  return last ? (last === '<!--' ? '-->' : '') : closer;
}
