import type { Readiness } from '../../core/api/models';
import type { RunSettings } from '../../core/run/spec';
import type { Environment } from '../system/environment';
import type { AgentEvent } from './events';
import type { Needs } from './shared/needs';

export interface TryRequest {
  settings: RunSettings;
  env: Environment;
  /** Where it works. */
  cwd: string;
  /** From the agent's name, such as `ccs/PROFILE`. */
  profile?: string;
  model?: string;
  /** For a CLI that can hold itself to it. The engine ends any other whose cost reaches it. */
  budgetUsd?: number;
  /** A `conversation` from an earlier report, to go on with. */
  resume?: string;
  /** The commands that the agent may run without asking. */
  commands: string[];
  /** The permissions of `asked` events that the person has granted, and those that they have refused. */
  granted: string[];
  refused: string[];
  /** Outside the project, and has to be writable. */
  resultFolder: string;
  /** The job's own folder, which the agent is not given to write to. */
  folder: string;
  /** Holds what arrives on standard input. */
  promptFile: string;
  /** The task's screenshots, in `resultFolder`. The prompt names them too, for a CLI that has no option for images. */
  images?: string[];
  /** From a classic loop's `claude_args`. */
  claudeArgs: string[];
}

/** Turns what one try's CLI gives out into events. */
export interface Reader {
  /** Takes a line of its structured output. */
  read?(line: string): AgentEvent[];
  /** Lines with a part of a text. They are not kept: a secret that is split over two would not be masked. */
  pieces?: RegExp;
  /** Called often while it runs, for what it tells only in files. */
  poll?(): AgentEvent[];
  /** It is gone. There is no exit code if we ended it. */
  closed?(exitCode?: number): AgentEvent[];
}

export interface StreamReader extends Reader {
  read(line: string): AgentEvent[];
}

/** Watches a CLI that we know from the side, while it is driven through the Agent Client Protocol. */
export interface Companion {
  /** Added to its command line and its environment. */
  args?: string[];
  env?: Environment;
  began?(conversation: string): void;
  thought?(text: string): AgentEvent[];
  poll(): AgentEvent[];
}

export interface AgentCommand {
  program: string;
  args: string[];
  env?: Environment;
  /** Its standard input, where that is not the prompt. */
  input?: string;
  /** Text to write first, by path, for a CLI that takes its configuration only from files. */
  files?: Record<string, string>;
  /** Asks it to wind up and exit. It is ended a moment later in any case. */
  cancel?(): void;
}

/**
 * Whose move it is in an agent's own interface. `starting`: it has not taken the prompt yet, and may be showing a
 * first-run screen. `asking`: it waits for the person in mid-work. `stopped`: it has said its last, which the engine
 * judges to be the end or a question.
 */
export type TuiState = 'starting' | 'working' | 'asking' | 'stopped';

/** Follows one interactive try, by whichever signs its CLI gives. */
export interface TuiReader extends Reader {
  /** Takes what a hook handed to `HOOK_COMMAND`. */
  hear?(event: unknown): AgentEvent[];
  see?(output: string): void;
  typed?(keys: string): void;
  state(): TuiState;
}

/** An agent's own interface. The prompt is still its standard input, and typing arrives on /dev/tty. */
interface Tui {
  /** It does not reliably take a prompt into an earlier conversation, so it resumes one only for a takeover. */
  startsAfresh?: boolean;
  command(request: TryRequest): AgentCommand;
  reader(request: TryRequest): TuiReader;
}

/** All that the engine knows about one agent CLI. The prompt always arrives on standard input. */
export interface Adapter {
  /** The program that has to be on the PATH, and what to say when it is not. */
  requires?: { program: string; advice: string };
  /** For a person at a terminal. */
  signInCommand?: string;
  /** Why it cannot be started under this profile. */
  refusalOf?(profile: string | undefined): string | undefined;
  command(request: TryRequest): AgentCommand;
  /** In the sandbox. An agent without it is one of which we know nothing. */
  needs?(env: Environment): Needs;
  /** Without one, its interactive stages run unattended. */
  tui?: Tui;
  /** It ends an unattended try at `budgetUsd` by itself. */
  keepsBudget?: boolean;
  /** Without one, output is shown as it comes. */
  reader?(request: TryRequest): StreamReader;
  /** For a CLI that prefers the key in this variable to its subscription. It is asked without the variable. */
  subscription?: { overriddenBy: string; isSignedIn(env: Environment): Promise<boolean> };
  readiness?(env: Environment): Promise<Readiness>;
}
