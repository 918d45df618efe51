import type { World } from '../world';
import type { Dice } from './dice';
import { OWN, SHARED, TASKS } from './project';

/** What an agent does with git once its work is written. */
const HABITS = [
  ':',
  ':',
  'git reset -q --hard; work',
  'git clean -qfdx; work',
  'git stash -qu; sleep 0.05; git stash pop -q',
  'git stash -q; git stash clear; work',
  'git add -A; git commit -qm "By the agent"',
];

export const CHECK = 'test -s "made-$RALPH_ITEM"';

/**
 * Adds a file, fills the task's blank in the shared one, and leaves a process behind. It first mends the files that its
 * own git was replacing when it was killed, and asks if the person's git was replacing the shared one when that was copied.
 */
export function soakAgent(world: World, dice: Dice): string {
  return world.agent(`set -e
work() {
  echo "built by $RALPH_ITEM" > "made-$RALPH_ITEM"
  sed "s/^$RALPH_ITEM$/built by &/" ${SHARED} > "$NOTES/draft-$RALPH_ITEM"
  mv "$NOTES/draft-$RALPH_ITEM" ${SHARED}
}
if [ -e "$NOTES/began-$RALPH_ITEM" ]; then
  for file in ${SHARED} ${OWN}; do [ -s $file ] || git checkout -q HEAD -- $file; done
  find . -maxdepth 1 -type f -empty -delete
elif [ ! -s ${SHARED} ]; then
  report '{"status":"question","question":"Where is my blank?"}'; exit
fi
touch "$NOTES/began-$RALPH_ITEM"
setsid sleep 60 &
work; sleep 0.05
case $RALPH_ITEM in
${TASKS.map((task) => `${task}) ${dice.pick(HABITS)};;`).join('\n')}
esac
finish`);
}
