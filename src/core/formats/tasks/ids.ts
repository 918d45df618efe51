import { numbered } from '../../flow/names';
import { digestOf } from '../text';

const SLUG_LENGTH = 32;

/** Equal for two spellings of one id: `2` and `02`, `t1` and `T001`. `1.1`, `1.01` and `1.10` differ. */
export function idKey(id: string): string {
  return id.toLowerCase().replace(/(?<![\d.])0+(?=\d)/g, '');
}

/** An id that depends on the title alone, and is safe in a file name or a branch name. */
export function slugOf(title: string): string {
  const plain = title.toLowerCase().normalize('NFKD').replace(/\p{M}/gu, '');
  const slug = plain.match(/[a-z0-9]+/g)?.join('-') ?? '';
  if (slug && slug.length <= SLUG_LENGTH && !/[^\w\s.,:'"`*()/-]/.test(plain)) return slug;
  // What was cut off may be all that tells two titles apart.
  const short = slug.length > SLUG_LENGTH ? slug.slice(0, SLUG_LENGTH - 4).replace(/-[^-]*$/, '') : slug;
  return `${short || 'task'}-${hashOf(plain)}`;
}

function hashOf(text: string): string {
  return (digestOf(text) >>> 0).toString(36).padStart(5, '0').slice(-5);
}

/** The id for a new task, in the style of the existing ones. */
export function nextId(ids: readonly string[], title: string): string {
  const taken = new Set(ids.map(idKey));
  const last = ids.at(-1) ?? '00';
  const counted = /^(\d[\d.]*\.|[A-Za-z]*[-_]?|.+\.)(\d{1,9})[a-z]?$/.exec(last);
  if (counted) {
    const [, prefix = '', digits = ''] = counted;
    const highest = ids
      .filter((id) => id.startsWith(prefix))
      .reduce((most, id) => Math.max(most, Number.parseInt(id.slice(prefix.length), 10) || 0), 0);
    return prefix + String(highest + 1).padStart(digits.length, '0');
  }
  if (/^[A-Z]$/.test(last)) {
    const letter = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'].find((id) => id > last && !taken.has(idKey(id)));
    return letter ?? nextId([...ids, '0'], title);
  }
  return numbered(slugOf(title), '-', (id) => taken.has(idKey(id)));
}
