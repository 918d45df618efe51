import { type Command, InvalidArgumentError } from 'commander';
import { Problem } from '../../core/problem';
import { openHost } from '../api/host';
import { parsePort } from '../api/rest-server';
import { locateProject } from '../projects/project';
import { overridesOf, type RunFlags, withRunFlags } from './flags';
import { activityPrinter, STOP_SIGNALS } from './follow';
import { offerWindow } from './open-window';
import { print } from './terminal';

type ServeFlags = RunFlags & { port?: number };

export function addServeCommand(program: Command): void {
  const serving = (name: string): Command =>
    withRunFlags(program.command(name).option('-p, --port <port>', 'by default 4242; 0 takes any free port', port));
  serving('serve')
    .description(
      "serve the REST API on this computer, run every project's schedules and watch its pull requests, until Ctrl-C",
    )
    .action((flags: ServeFlags) => serve(flags, false));
  serving('dashboard')
    .alias('ui')
    .description('serve the REST API, and open the window on this project')
    .action((flags: ServeFlags) => serve(flags, true));
}

async function serve(flags: ServeFlags, withWindow: boolean): Promise<void> {
  const stream = flags.json ? process.stderr : process.stdout;
  const { server, stayUp, close } = openHost({ listener: activityPrinter(stream) });
  server.overrides = overridesOf(flags);
  const stopped = new Promise((resolve) => {
    for (const signal of STOP_SIGNALS) process.once(signal, resolve);
  });
  const { url, token, project, problem } = await server.serve(locateProject('.'), flags.port);
  if (problem) throw new Problem(problem);
  const shown = process.env.RALPH_STUDIO_TOKEN ? undefined : token;
  if (flags.json) print(JSON.stringify({ url, token: shown }));
  else print(`Serving ${project} at ${url}\nThe token for runs: ${shown ?? 'that in RALPH_STUDIO_TOKEN'}`);
  stayUp((line) => print(line, stream));
  if (withWindow) await offerWindow(locateProject('.'), stream);

  await stopped;
  await close();
}

function port(value: string): number {
  const parsed = parsePort(value);
  if (parsed === undefined) throw new InvalidArgumentError('Give a number from 0 to 65535.');
  return parsed;
}
