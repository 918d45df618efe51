import { availableParallelism } from 'node:os';
import { type Command, InvalidArgumentError } from 'commander';
import { MOST_AGENTS } from '../../core/api/board';
import { AGENT_KINDS, type AgentKind, parseAgent } from '../../core/run/agents';
import { Engine } from '../runs/engine';
import { count, folders, someText } from './flags';
import { onStop } from './follow';
import { print } from './terminal';

interface WorkerFlags {
  temporal: string;
  slots: number;
  name?: string;
  agents?: AgentKind[];
  sandbox: boolean;
  sandboxWrite?: string[];
}

export function addWorkerCommand(program: Command): void {
  program
    .command('worker')
    .description(
      'take tries and checks from a Temporal server, until Ctrl-C. Whoever can submit there can run code here',
    )
    .requiredOption('--temporal <address>', 'the server, as HOST:PORT', someText)
    .option('--slots <count>', 'how many to do at once', slots, availableParallelism())
    .option('--agents <kinds>', 'take only these agents, such as claude,command', kinds)
    .option('--name <name>', 'what runs call this worker', name)
    .option('--no-sandbox', 'run agents and checks outside the sandbox')
    .option('--sandbox-write <path>', 'one more folder that they may write in; can be repeated', folders)
    .action(work);
}

async function work(flags: WorkerFlags): Promise<void> {
  const { runWorker } = await import('../fleet/worker');
  // It drives no run, but gives agents the environment that a run here would.
  const engine = new Engine();
  await runWorker({
    ...flags,
    address: flags.temporal,
    isSandboxed: flags.sandbox,
    sandboxWrite: flags.sandboxWrite ?? [],
    home: engine.home,
    env: await engine.env,
    say: print,
    stop: onStop(() => print('Handing over, and then stopping')),
  });
}

function slots(value: string): number {
  if (count(value) > MOST_AGENTS) throw new InvalidArgumentError(`Give a whole number from 1 to ${MOST_AGENTS}.`);
  return count(value);
}

function name(value: string): string {
  if (!/^[\w.@-]{1,100}$/.test(value))
    throw new InvalidArgumentError('Use up to 100 letters, digits, dots and dashes.');
  return value;
}

function kinds(value: string): AgentKind[] {
  const known = Object.keys(AGENT_KINDS).filter((kind) => kind !== 'scripted');
  return [...new Set(value.split(','))].map((each) => {
    const { kind } = parseAgent(each);
    if (!kind) throw new InvalidArgumentError(`Give some of ${known.join(', ')}.`);
    return kind;
  });
}
