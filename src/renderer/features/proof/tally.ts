import type { Level } from '../../../core/proof/proof';
import { LEVEL_WORDS } from '../../../core/proof/words';
import { proofOfTask } from '../../../core/run/summary';
import type { Task } from '../../../core/run/task';

/** "2 proven, 1 checked", or one level's word where there is only one proof. Empty without any. */
export function tallyWords(tasks: Task[]): string {
  const levels = tasks.flatMap((task) => proofOfTask(task)?.level ?? []);
  if (levels.length === 1 && levels[0]) return LEVEL_WORDS[levels[0]];
  return (Object.keys(LEVEL_WORDS) as Level[])
    .flatMap((level) => {
      const count = levels.filter((each) => each === level).length;
      return count > 0 ? `${count} ${level === 'unchanged' ? level : LEVEL_WORDS[level].toLowerCase()}` : [];
    })
    .join(', ');
}
