#!/usr/bin/env node
import { ORPCError } from '@orpc/client';
import { Command, CommanderError } from 'commander';
import * as z from 'zod';
import { version } from '../../../package.json';
import { Problem } from '../../core/problem';
import { causeOf } from '../system/files';
import { EXIT, print } from './terminal';

/** The commands in the order of the help, by their names. Only the one that is asked for is loaded. */
const COMMANDS: [names: string[], load: () => Promise<(program: Command) => void>][] = [
  [['loop'], async () => (await import('./loop-command')).addLoopCommand],
  [['runs', 'stop', 'resume', 'undo', 'sample'], async () => (await import('./run-commands')).addRunCommands],
  [['tasks'], async () => (await import('./task-commands')).addTaskCommands],
  [['workflow'], async () => (await import('./workflow-command')).addWorkflowCommand],
  [['init', 'run', 'e2e', 'status'], async () => (await import('./flow-commands')).addFlowCommands],
  [['create-template', 'summarize'], async () => (await import('./library-commands')).addLibraryCommands],
  [['serve', 'dashboard', 'ui'], async () => (await import('./serve-command')).addServeCommand],
];

// Compiling a schema costs more than the few times that a command uses it.
z.config({ jitless: true });

// A reader that goes away, such as `head`, must not take the run down with it.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

// A limit on file sizes is to be reported like a full disk, but `atomically` makes its signal fatal.
process.on('SIGXFSZ', () => undefined);

main(process.argv[2]).catch(fail);

async function main(name: string | undefined): Promise<void> {
  if (name === undefined) return (await import('./open-window')).openWindow();
  const program = new Command('ralph-studio')
    .description('Run coding agents in loops that prove their work, in the current folder. Alone, it opens the window.')
    .version(version)
    .showHelpAfterError('(add --help to see the options)')
    .exitOverride();
  const named = COMMANDS.filter(([names]) => names.includes(name));
  for (const [, load] of named.length ? named : COMMANDS) (await load())(program);
  await program.parseAsync(process.argv, { from: 'node' });
}

function isRefusal(error: unknown): boolean {
  return error instanceof Problem || (error instanceof ORPCError && error.status < 500);
}

function fail(error: unknown): void {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.badInput;
  } else {
    print(causeOf(error), process.stderr);
    if (process.argv.includes('--json')) console.log(JSON.stringify({ error: causeOf(error) }));
    process.exitCode = isRefusal(error) ? EXIT.badInput : EXIT.notDone;
  }
}
