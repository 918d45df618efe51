import type { Level } from '../../../core/proof/proof';
import { LEVEL_WORDS } from '../../../core/proof/words';
import type { Item } from '../../../core/run/state';
import { proofOfItem } from '../../../core/run/summary';

/** "2 proven, 1 checked", or one level's word where there is only one proof. Empty without any. */
export function tallyWords(items: Item[]): string {
  const levels = items.flatMap((item) => proofOfItem(item)?.level ?? []);
  if (levels.length === 1 && levels[0]) return LEVEL_WORDS[levels[0]];
  return (Object.keys(LEVEL_WORDS) as Level[])
    .flatMap((level) => {
      const count = levels.filter((each) => each === level).length;
      return count > 0 ? `${count} ${level === 'unchanged' ? level : LEVEL_WORDS[level].toLowerCase()}` : [];
    })
    .join(', ');
}
