#!/usr/bin/env node
import { ORPCError } from '@orpc/client';
import { Command, CommanderError } from 'commander';
import { version } from '../../../package.json';
import { Problem } from '../../core/problem';
import { causeOf } from '../system/files';
import { addComputerCommands } from './computer-commands';
import { addFlowCommands } from './flow-commands';
import { addLibraryCommands } from './library-commands';
import { addLinkCommands } from './link-commands';
import { addLoopCommand } from './loop-command';
import { openWindow } from './open-window';
import { addPullCommands } from './pull-commands';
import { withCommands } from './remedies';
import { addRunCommands } from './run-commands';
import { addScheduleCommands } from './schedule-commands';
import { addServeCommand } from './serve-command';
import { addTaskCommands } from './task-commands';
import { EXIT, print } from './terminal';
import { addWorkerCommand } from './worker-command';
import { addWorkersCommands } from './workers-commands';
import { addWorkflowCommand } from './workflow-command';

/** In the order of the help. */
const COMMANDS = [
  addLoopCommand,
  addRunCommands,
  addTaskCommands,
  addWorkflowCommand,
  addFlowCommands,
  addLibraryCommands,
  addPullCommands,
  addWorkersCommands,
  addScheduleCommands,
  addComputerCommands,
  addServeCommand,
  addLinkCommands,
  addWorkerCommand,
];

// A reader that goes away, such as `head`, must not take the run down with it.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

// A limit on file sizes is to be reported like a full disk, but `atomically` makes its signal fatal.
process.on('SIGXFSZ', () => undefined);

main(process.argv[2]).catch(fail);

async function main(name: string | undefined): Promise<void> {
  if (name === undefined) return openWindow();
  const program = new Command('ralph-studio')
    .description('Run coding agents in loops that prove their work, in the current folder. Alone, it opens the window.')
    .version(version)
    .showHelpAfterError('(add --help to see the options)')
    .exitOverride();
  for (const add of COMMANDS) add(program);
  await program.parseAsync(process.argv, { from: 'node' });
}

function isRefusal(error: unknown): boolean {
  return error instanceof Problem || (error instanceof ORPCError && error.status < 500);
}

function fail(error: unknown): void {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.badInput;
  } else {
    print(withCommands(causeOf(error)), process.stderr);
    if (process.argv.includes('--json')) console.log(JSON.stringify({ error: causeOf(error) }));
    process.exitCode = isRefusal(error) ? EXIT.badInput : EXIT.notDone;
  }
}
