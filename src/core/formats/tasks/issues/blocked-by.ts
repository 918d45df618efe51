// The issues that an issue's own text says it waits for.

/** `repository` is `owner/name`, where the text gives one. */
export interface Mention {
  id: string;
  repository?: string;
}

const LEAD =
  /(?<!(?:\bnot|n['’]t|\bno longer|\bnever|\bwas)\s{1,3})\b(?:blocked[ -]by|depends[ -](?:up)?on)(?![a-z])/gi;
const BETWEEN = /(?:[\s:,;&+*_<>[\]()]|and\b|issues?\b|PRs?\b)*/iy;
const LIST_ENTRY = /^\s*(?:[-*+]|\d+[.)])\s+(?:\[.\]\s+)?/;
const REPOSITORY = String.raw`\w[\w.-]{0,99}/(?!\.\.?[#/])[\w.-]{1,100}`;

/** `site` is the forge's address. Without one, issues are named as Linear names them. */
export function blockersIn(body: string, site?: string): Mention[] {
  const pattern = site ? forgePattern(site) : LINEAR;
  const found: Mention[] = [];
  let isInList = false;
  for (const line of proseLines(body)) {
    const entry = LIST_ENTRY.exec(line);
    if (isInList && entry) found.push(...mentionsAt(line, entry[0].length, pattern));
    else if (line.trim()) isInList = false;
    for (const lead of line.matchAll(LEAD)) {
      const from = lead.index + lead[0].length;
      found.push(...mentionsAt(line, from, pattern));
      isInList ||= /^[\s:*_]*$/.test(line.slice(from));
    }
  }
  return [...new Map(found.map((each) => [`${each.repository?.toLowerCase()}#${each.id}`, each])).values()];
}

const LINEAR = /(?:https:\/\/linear\.app\/[\w-]+\/issue\/)?(?<id>[A-Z][A-Z\d]{0,9}-\d{1,9})\b(?:\/[\w%-]*)?/y;

function forgePattern(site: string): RegExp {
  const page = `${site.replace(/[^\w]/g, '\\$&')}/(?<linked>${REPOSITORY})/(?:issues|pulls?)/`;
  return new RegExp(String.raw`(?:${page}|(?<named>${REPOSITORY})?#)(?<id>[1-9]\d{0,8})(?![a-z\d])`, 'iy');
}

/** The row of references that begins there. The first other word ends it. */
function mentionsAt(line: string, from: number, pattern: RegExp): Mention[] {
  const found: Mention[] = [];
  for (BETWEEN.lastIndex = from; BETWEEN.test(line); BETWEEN.lastIndex = pattern.lastIndex) {
    pattern.lastIndex = BETWEEN.lastIndex;
    const { id, linked, named = linked } = pattern.exec(line)?.groups ?? {};
    if (!id) break;
    found.push(named ? { id, repository: named } : { id });
  }
  return found;
}

/** Without code, quotations and the comments that templates leave. */
function proseLines(body: string): string[] {
  let fence: string | undefined;
  let isAfterText = false;
  const lines = body.split(/\r\n?|\n/).map((line) => {
    const [, mark, rest = ''] = /^\s*(?:[-*+] +)?(`{3,}|~{3,})(.*)$/.exec(line) ?? [];
    if (fence) {
      if (mark?.startsWith(fence) && !rest.trim()) fence = undefined;
      return '';
    }
    if (mark && !rest.includes('`')) fence = mark;
    const isIndentedCode = !isAfterText && /^( {4}|\t)/.test(line) && !LIST_ENTRY.test(line);
    isAfterText = !isIndentedCode && line.trim() !== '';
    return fence || isIndentedCode || /^\s*>/.test(line) ? '' : line.replace(/(?<!`)(`+)(?!`).*?\1/g, '…');
  });
  return lines
    .join('\n')
    .replace(/<!--.*?(?:-->|$)|<(pre|code)>.*?(?:<\/\1>|$)/gis, '')
    .split('\n');
}
