// The line in a commit's message that says what was shown of it.
import type { Proof } from './proof';

const KEY = 'Ralph-Proof';
const OWN_LINES = new RegExp(`\\n*^${KEY}:.*$`, 'gim');
const ENDS_IN_TRAILERS = /\n\n([\w-]+: .*\n?)+$/;

function trailerOf({ level, fixed, earlier, notRun, allowed, excused }: Proof): string {
  const counts: [number | undefined, string][] = [
    [fixed.length, 'fixed'],
    [earlier, 'kept'],
    [notRun.length, 'not run'],
    [allowed.length, 'changed'],
    [excused.length, 'excused'],
  ];
  return [`${KEY}: ${level}`, ...counts.flatMap(([count, word]) => (count ? `${count} ${word}` : []))].join(', ');
}

/** The message with this proof, or with none, whatever an agent or an earlier proof wrote there. */
export function sealed(message: string, proof: Proof | undefined): string {
  const own = proof && trailerOf(proof);
  if (own && message.match(OWN_LINES)?.join().trim() === own) return message;
  const bare = message.replace(OWN_LINES, '').trim();
  return own ? `${bare}${ENDS_IN_TRAILERS.test(bare) ? '\n' : '\n\n'}${own}` : bare;
}
