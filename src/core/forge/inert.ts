// Text from agents, tasks and reviewers, made fit to post. A forge acts on what it reads: it calls people and closes issues.
import { withoutLinearClosing } from './linear-ids';

/** Each sign that could begin a mention, a reference, an entity, a tag or a link with a hidden address. */
const SIGNS = /[@<](?!\s)|#(?![\s#])|!(?=[^\s!])|&(?=#|\w+;)|\](?=[(:])|GH-|\/(?:issues|pulls?)\/|%(?=[2-7][\da-f])/gi;
const UNSEEN = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

/** A space of no width follows each sign, which works in Markdown, in code and in a commit's message alike. */
function inert(text: string): string {
  const plain = text.replace(/\r\n?|[\u2028\u2029]/g, '\n').replace(UNSEEN, '');
  return withoutLinearClosing(plain.replace(SIGNS, '$&\u200b'));
}

export function inertLine(text: string, most: number): string {
  return cut(inert(text.replace(/\s+/g, ' ').trim()), most);
}

/** A code block or a list that the text leaves open ends with the quotation. */
export function inertQuote(text: string, most: number): string {
  const lines = text.trim() ? inert(text.trim()).split('\n') : [];
  return cut(lines.map((line) => `> ${line}`).join('\n'), most);
}

export function cut(text: string, most: number): string {
  return text.length <= most ? text : `${text.slice(0, most - 1).replace(/[\n\ud800-\udbff]$/, '')}…`;
}
