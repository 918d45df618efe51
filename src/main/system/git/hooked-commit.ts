import type { Command } from '../platform';

/** The commit that the hooks see is not yet the one that is delivered, so a hook must not publish it. */
const NO_PUSH = ['-c', 'url./dev/null/not-pushed-from-a-copy/.pushInsteadOf='];

/** Commits what is staged, with the project's hooks. It is for a terminal, where they run in view and within the limits. */
export function hookedCommit(messageFile: string): Command {
  return {
    program: 'git',
    args: [...NO_PUSH, 'commit', '-q', '--allow-empty', '--no-gpg-sign', '--cleanup=whitespace', '-F', messageFile],
    env: { PAGER: 'cat', GIT_PAGER: 'cat', GIT_EDITOR: ':' },
  };
}
