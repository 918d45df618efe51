// Which of the things said and run on a pull request ask for work.
import type { Seen } from '../run/pulls/model';
import { isOurs } from './markers';
import type { CiJob, Remark } from './types';

export const PROOF_STATUS = 'ralph-studio/proof';

const PRAISE =
  /\b(lgtm|looks? (good|great|fine)( to me| now)?|thanks?( you| a lot)?|(nice|good|great)( work| job| one)?|perfect|approved?|ship it|ok(ay)?)\b|:?\+1:?|:\w+:/gi;
const ASKING =
  /\?|\b(please|could|can you|would|should|must|needs?|nit|but|though|however|consider|maybe|suggest\w*|instead|before merging)\b|(^|[.!:,;]\s+)(just |also )?(add|remove|rename|fix|change|use|update|move|drop|make)\b/im;
/** Such as "/retest", which is for another program. */
const COMMAND = /^\/[\w-]+( [\w@/-]+)?$/;

/** Whoever wrote them: their right to ask is the forge's to say. */
export function requestsAmong(remarks: Remark[]): Remark[] {
  // Gitea has one thread for a line, also once the code there is another.
  const conversationOf = ({ thread, place }: Remark): string => `${thread}\n${place?.hunk}`;
  const resolved = new Set(remarks.filter(({ isResolved }) => isResolved).map(conversationOf));
  return remarks.filter((remark) => {
    const { body, verdict } = remark;
    if (isOurs(body) || resolved.has(conversationOf(remark)) || COMMAND.test(body.trim())) return false;
    return verdict === 'approved' ? ASKING.test(body) : /[\p{L}\p{N}?`]/u.test(body.replace(PRAISE, ''));
  });
}

/** Those whose last verdict asks for changes. */
export function objectorsAmong(remarks: Remark[]): string[] {
  const decided = remarks.filter(({ verdict }) => verdict && verdict !== 'commented');
  const last = new Map(decided.map(({ author, verdict }) => [author, verdict]));
  return [...last].flatMap(([author, verdict]) => (verdict === 'changes-requested' ? author : []));
}

export function ciOf(jobs: CiJob[]): Seen['ci'] {
  const has = (wanted: CiJob['state']): boolean => jobs.some(({ state }) => state === wanted);
  if (has('failed')) return 'failed';
  if (has('pending') || has('inconclusive')) return 'pending';
  return has('passed') ? 'passed' : 'none';
}
