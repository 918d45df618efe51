import type { Environment } from '../../system/environment';
import type { Folder } from './folder';

export interface Setup {
  /** Run by `sh -c` in root/prefix, in a pty with CI=true and no keyboard. Empty: nothing to do. */
  command: string;
  /** Differs exactly when set-up has to run again in this worktree. */
  key: string;
  /** Extra variables for the command alone. */
  env: Environment;
}

export interface Step {
  folder: Folder;
  /** Each has to succeed. With none, the inputs still count for a command of the person's own. */
  commands: string[];
  /** All that it installs from, in a form that JSON keeps. Running the step must not change it. */
  inputs: unknown;
  env?: Environment;
}
