// Runs the project's commands in one side's copy, as a run would: in the sandbox, where there is one.
import { join } from 'node:path';
import type { Permit } from '../../core/run/permits';
import { UNATTENDED } from '../engine/commands';
import { Excerpt } from '../engine/excerpt';
import { maskerOf } from '../engine/masking';
import { type ConfinedContext, confine } from '../engine/sandbox/confinement';
import type { Environment } from '../system/environment';
import { nestedEnvFiles } from '../system/known-secrets';
import { type Command, KEYBOARD, SHELL } from '../system/platform';
import type { Runner } from '../system/runner';
import { isLinux } from '../system/sandbox/launcher';
import { inSandbox } from '../system/sandbox/runner';
import { Sandbox } from '../system/sandbox/sandbox';
import type { Tunnel } from '../system/sandbox/tunnel';
import { cachesFolder } from '../workspace/places';
import { worktreeEnvironment } from '../workspace/setup';
import type { CopyContext } from './copy';

export interface CommandEvents {
  onOutput(): void;
  onBlocked(permit: Permit): void;
}

export class Commands {
  /** Of all that it has run, with known secrets masked. */
  readonly output: () => string;
  private readonly excerpt = new Excerpt();
  private readonly context: CopyContext & ConfinedContext;
  private readonly sandbox?: Sandbox;

  /** `variable` marks the processes. */
  constructor(
    context: CopyContext,
    private readonly runner: Runner,
    private readonly variable: string,
    private readonly events: CommandEvents,
  ) {
    const { state, env, seat, runFolder } = context;
    this.context = {
      ...context,
      envFiles: nestedEnvFiles(state.spec.project),
      latest: () => state,
      record: (fact) => fact.type === 'sandbox-blocked' && fact.block.permit && events.onBlocked(fact.block.permit),
    };
    const masker = maskerOf(this.context);
    this.output = () => masker.text(this.excerpt.toString());
    if (state.settings.sandbox === 'on') {
      const written = [seat.root, cachesFolder(join(runFolder, '..', '..'))];
      this.sandbox = new Sandbox({ ...env, [`${variable}_host`]: 'sandbox' }, written);
    }
  }

  get hasOwnNetwork(): boolean {
    const { permits = [] } = this.context.state.settings;
    return this.sandbox !== undefined && isLinux && !permits.some(({ kind }) => kind === 'network');
  }

  /** Gives the exit code, once no process of the command is left. */
  async run(
    line: string,
    signal: AbortSignal,
    own: { env: Environment; isServer?: boolean; tunnel?: Tunnel },
  ): Promise<number> {
    signal.throwIfAborted();
    const { context, sandbox } = this;
    const { tunnel } = own;
    const given = { ...worktreeEnvironment(context.places, context.env), ...UNATTENDED, ...own.env };
    const confined = sandbox && confine(context, given, { ports: tunnel ? [tunnel.door] : [] });
    const command: Command = { program: SHELL, args: ['-c', line], env: confined?.env ?? given };
    const launch = {
      ...(tunnel?.around(command, confined?.reach.ports ?? []) ?? command),
      cwd: join(context.places.root, context.places.prefix, '.'),
      // Many servers and watchers quit once their input has ended.
      input: own.isServer ? KEYBOARD : undefined,
      treeVariable: this.variable,
      reach: confined?.reach,
    };
    const print = (text: string): void => {
      this.excerpt.add(text);
      confined?.watch.printed(text);
      this.events.onOutput();
    };
    print(`$ ${line}\n`);
    const running = (sandbox ? inSandbox(sandbox, this.runner) : this.runner)(launch, print);
    signal.addEventListener('abort', running.end);
    const code = await running.finished.finally(() => signal.removeEventListener('abort', running.end));
    if (code !== 0) confined?.watch.failedWith(this.output());
    return code;
  }

  async close(): Promise<void> {
    await this.sandbox?.close();
  }
}
