export interface LeadingId {
  id: string;
  /** Of the id with its decoration and separator. */
  length: number;
  /** False where the title may just start with a number, as in "404 page". */
  certain: boolean;
  /** Bold that opened before the id and closes in the title. */
  openBold: boolean;
}

const NUMBER = String.raw`\d{1,9}(?:\.\d{1,4})*[a-z]?`;
const LEADING_ID = new RegExp(
  String.raw`^(?<open>\*\*|__)?(?<wrap>[[\x60(])?(?<word>(?:[Tt]ask|TASK|[Ss]tory|STORY)\s+)?(?<hash>#)?` +
    String.raw`(?<id>T\d{3,4}(?:[A-Z]|[a-z]\d|[a-z]?-(?:[A-Z]{2,12}|[A-Za-z]))|(?:(?:[A-Z]{1,12}[-_]){0,2}[A-Z]{1,12}[-_]?|(?:[Tt]ask|[Ss]tory|us)[-_]?|t)?${NUMBER}|[A-Z])` +
    String.raw`(?<unwrap>[\]\x60)])?(?<close>\*\*|__)?` +
    String.raw`(?:(?<separator>\s*[:—–：]|\.|\s+(?:--?|\|))(?<lateClose>\*\*|__)?(?:\s+|$|(?<=[:—：])(?=\p{L}))|\s+|$)`,
  'u',
);
const ALWAYS_AN_ID = /^(0\d|t\d|(task|story|us)[-_]?\d|[a-z]+-0\d)/i;

export function leadingId(text: string): LeadingId | undefined {
  const match = LEADING_ID.exec(text);
  if (!match?.groups?.id) return undefined;
  const { open, wrap, word, hash, id, unwrap, close, separator, lateClose } = match.groups;
  if (wrap && !unwrap) return undefined;
  const rest = text.slice(match[0].length);
  const separated = Boolean(separator || word || (unwrap === ')' && !wrap));
  if (/^[A-Z]$/.test(id) && !separated && !close) return undefined;
  // In "[US1] Title" and "[P1] Title" the brackets hold a tag that many tasks share.
  if (wrap === '[' && /^(US|P)\d+$/.test(id)) return undefined;
  const certain =
    separated ||
    Boolean(close || wrap === '[' || hash) ||
    ALWAYS_AN_ID.test(id) ||
    (/^\d+\.\d|^[A-Z]+-\d/.test(id) && !/^\p{Ll}/u.test(rest));
  return { id, length: match[0].length, certain, openBold: Boolean(open && !close && !lateClose) };
}
