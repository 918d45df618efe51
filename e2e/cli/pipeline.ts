import { run } from '../support/cli';
import { makeWorld } from './fixtures';

export { says } from '../support/says';

/** Each test file in `tests/` is a shell script. */
export const SHELL_PROJECT = {
  Makefile: 'test:\n\t@for each in tests/*.sh; do sh $$each || exit 1; done\n',
  'tests/old.sh': 'true\n',
};

/**
 * A project with the flow `mine`, made from a template. `script` holds shell by pattern of `LOOP/STAGE/VISIT/ITEM`, without
 * `-loop`; the first match runs, and the turn is done unless it reported something else.
 */
export async function pipeline(
  template: string,
  files: Record<string, string>,
  script: Record<string, string>,
  options = {},
) {
  const world = makeWorld(options.project ?? SHELL_PROJECT, options);
  const made = await run(world, ['init', '-t', template, '-n', 'mine']);
  if (made.code !== 0) throw new Error(made.output);
  world.write(files, `${world.project}/.ralph-flow/mine`);
  const cases = Object.entries(script).map(([pattern, shell]) => `${pattern}*) ${shell}\n;;`);
  const agent = world.agent(`at="\${RALPHFLOW_LOOP%-loop}/$RALPH_STAGE/$RALPH_VISIT/$RALPH_ITEM"
echo "$at" >> "$NOTES/places"
mkdir -p "$NOTES/$at" && cp "$NOTES/prompt-$RALPH_ITEM-$RALPH_VISIT" "$NOTES/$at/prompt"
case "$at" in
${cases.join('\n')}
esac
[ -e "$RALPH_RESULT" ] || finish`);
  world.write({ '.ralph/config.yaml': 'retryDelayMs: 1\n' });
  return {
    world,
    agent,
    start: () => run(world, ['e2e', '-f', 'mine', '--agent-command', agent]),
    resume: (...flags: string[]) => run(world, ['resume', ...flags]),
    /** Where an agent was started, in order. */
    places: (prefix = '') =>
      world
        .note('places')
        .trim()
        .split('\n')
        .filter((place) => place.startsWith(prefix)),
    /** The last prompt given there. */
    prompt: (place: string) => world.note(`${place}/prompt`),
    file: (path: string) => world.read(`.ralph-flow/mine/${path}`),
    /** The files that commits have added or changed since the start. */
    landed: () =>
      world
        .git('diff', '--name-only', world.git('rev-list', '--max-parents=0', 'HEAD'), 'HEAD')
        .split('\n')
        .filter(Boolean),
  };
}
