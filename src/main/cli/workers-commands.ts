import { Argument, type Command, InvalidArgumentError } from 'commander';
import { SDK_KITS, SDK_MEGABYTES, SDK_VERSION, type SdkKit } from '../../core/fleet/sdk';
import { countWords } from '../../core/run/words';
import { runDevFleet } from '../fleet/dev-fleet';
import { installSdk } from '../fleet/install-sdk';
import { hasSdk, sdkFolder } from '../fleet/sdk';
import { inheritable } from '../system/environment';
import { dataHome } from '../system/paths';
import { personalEnvironment } from '../system/personal-environment';
import { quoted } from '../system/quoting';
import { withApi } from './client';
import { STOP_SIGNALS } from './follow';
import { EXIT, print, printJson } from './terminal';

interface DevFlags {
  port: number;
  count: number;
  slots?: string;
  sandbox: boolean;
}

export function addWorkersCommands(program: Command): void {
  const workers = program.command('workers').description('set up, try out and list the workers of a Temporal server');
  workers
    .command('install')
    .description("download Temporal's SDK into the data folder, with npm")
    .addArgument(
      new Argument('[kit]', 'client is enough to give out work; worker can also take it')
        .choices(SDK_KITS)
        .default('worker'),
    )
    .action(install);
  workers
    .command('dev')
    .description('start a development server and two workers on this computer, until Ctrl-C')
    .option('--port <port>', '0 takes any free port', between(0, 65_535), 7233)
    .option('--count <workers>', 'how many workers', between(1, 16), 2)
    .option('--slots <count>', 'how many tries and checks each takes at once')
    .option('--no-sandbox', 'run agents and checks outside the sandbox')
    .action(develop);
  workers
    .command('list <address>')
    .description('show which workers are there, and which agents they take')
    .option('--json', 'print them as JSON')
    .action(list);
}

function untilStopped(): AbortSignal {
  const stop = new AbortController();
  for (const signal of STOP_SIGNALS) process.on(signal, () => stop.abort(new Error('Stopped.')));
  return stop.signal;
}

async function install(kit: SdkKit): Promise<void> {
  if (hasSdk(kit)) return print(`Temporal's ${kit} library is installed already.`);
  print(`Installing Temporal's ${kit} library ${SDK_VERSION}, about ${SDK_MEGABYTES[kit]} MB, in ${sdkFolder(kit)}`);
  const { stderr } = process;
  await installSdk(
    kit,
    inheritable(await personalEnvironment(false)),
    ({ fetched, total }) => stderr.isTTY && stderr.write(`\r${fetched} of ${total} packages`),
    untilStopped(),
  ).finally(() => stderr.isTTY && stderr.write('\n'));
  print('Installed.');
}

async function develop({ port, count, slots, sandbox }: DevFlags): Promise<void> {
  const env = await personalEnvironment(false);
  const onReady = (address: string, remote: string): void => {
    print(`A development server with ${countWords(count, 'worker')} is at ${address}. Give a run to it with:

    --workers ${address} --workers-remote ${quoted(remote)}

or put those two in Settings, under Workers. Any program on this computer can run code through it. Ctrl-C ends it.`);
    if (Object.keys(env).some((name) => /^TEMPORAL_(API_KEY|NAMESPACE|TLS)/.test(name)))
      print('It has no TLS and one namespace, so start such a run without your TEMPORAL_ variables.');
  };
  const onLine = (who: string, line: string): void => print(`${who}: ${line}`, process.stderr);
  const workerArgs = [...(slots === undefined ? [] : ['--slots', slots]), ...(sandbox ? [] : ['--no-sandbox'])];
  await runDevFleet({ home: dataHome(), port, workers: count, workerArgs, env, onReady, onLine }, untilStopped());
}

function list(address: string, { json }: { json?: boolean }): Promise<void> {
  return withApi(async (api) => {
    const report = await api.workers.test({ address });
    if (report.workers.length === 0) process.exitCode = EXIT.notDone;
    if (json) return printJson(report);
    print(`${countWords(report.workers.length, 'worker')} of Ralph Studio ${report.version} in "${report.namespace}".`);
    for (const { name, agents, isAsking } of report.workers)
      print(`${name}: ${['checks', ...agents].join(', ')}${isAsking ? '' : ' (busy or gone)'}`);
  });
}

function between(least: number, most: number): (value: string) => number {
  return (value) => {
    if (/^\d+$/.test(value) && Number(value) >= least && Number(value) <= most) return Number(value);
    throw new InvalidArgumentError(`Give a number from ${least} to ${most}.`);
  };
}
