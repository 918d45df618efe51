import type { TerminalSize } from '../../core/api/models';
import type { Environment } from './environment';
import type { Reach } from './sandbox/reach';

export interface Launch {
  program: string;
  args: string[];
  cwd: string;
  env: Environment;
  /** The file that it reads as standard input, or `KEYBOARD`. */
  input?: string;
  /** A person may type to it. Only then, or if it reads the keyboard, does it get a terminal on Windows. */
  isAttended?: boolean;
  /** The variable that marks its tree (see `treeVariable`). */
  treeVariable: string;
  /** For a runner with a sandbox. */
  reach?: Reach;
}

export interface Running {
  /** The exit code, as a shell gives it, once all output has arrived and no process of the tree is left. */
  finished: Promise<number>;
  end(): void;
  /** Types into its terminal. */
  write(keys: string): void;
  resize(size: TerminalSize): void;
}

/** How the engine starts any agent, check or set-up command. */
export type Runner = (launch: Launch, onOutput: (text: string) => void) => Running;
