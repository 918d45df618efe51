// What another computer starts here over SSH. A person has no use for them.
import type { Command } from 'commander';
import { STOP_SIGNALS } from './follow';
import { print } from './terminal';

export function addLinkCommands(program: Command): void {
  program
    .command('link [build]', { hidden: true })
    .action(async (build?: string) => (await import('../api/socket/join')).joinResident(build));
  program.command('engine', { hidden: true }).action(async () => {
    const stop = new AbortController();
    for (const signal of STOP_SIGNALS) process.once(signal, () => stop.abort());
    const { reside } = await import('../api/resident');
    await reside(stop.signal, (line) => print(`${new Date().toISOString()} ${line}`));
  });
}
