import type { TerminalSize } from '../../core/api/models';
import type { Loop } from '../../core/flow/flow';
import type { Mirror } from './mirror';

/** What the person can do to an interactive try. */
export interface Controls {
  type(keys: string): void;
  resize(size: TerminalSize): void;
  /** The person says that the try is over. */
  finish(): void;
}

/** Where an interactive try is shown. It has to answer the queries that a terminal would. */
export interface Screen {
  /** `offset` is the length of the recording, with this in it. */
  show(output: string, offset: number): void;
  resized?(size: TerminalSize, offset: number): void;
  close(): void;
}

export interface Attended {
  controls: Controls;
  mirror: Mirror;
}

/** Someone who can type to an agent, in the window or on the command line. Without one, every try is unattended. */
export interface Person {
  canAttend(loop: Loop): boolean;
  attend(jobFolder: string, controls: Controls): Screen;
  /** Only the window has this, since only there does a person come and go. Undefined once the try has ended. */
  find?(jobFolder: string): Attended | undefined;
}
