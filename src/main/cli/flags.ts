import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { dollars, durationMs, mendRounds } from '../../core/api/models';
import { parseDuration } from '../../core/formats/duration';
import { parseAgent } from '../../core/run/agents';
import { BILLINGS, type Billing } from '../../core/run/billing';
import { MEND_ROUNDS, PULL_PERS, type PullPer } from '../../core/run/pulls/model';
import type { RunSettings } from '../../core/run/spec';

/** The flags of every command that runs agents. */
export interface RunFlags {
  agent?: string[];
  agentCommand?: string;
  verifyCommand?: string;
  junit?: string;
  excuseFailing?: boolean;
  secondOpinion?: boolean;
  allowAll?: boolean;
  sandbox?: boolean;
  sandboxWrite?: string[];
  budget?: number;
  runBudget?: number;
  billing?: Billing;
  idleTimeout?: number;
  timeout?: number;
  deliver?: 'merge' | 'branch' | 'pr';
  prPer?: PullPer;
  mergePr?: boolean;
  mendRounds?: number;
  watch?: boolean;
  inPlace?: boolean;
  host?: string;
  workers?: string;
  workersRemote?: string;
  json?: boolean;
}

export function withRunFlags(command: Command): Command {
  return command
    .option('--agent <names>', 'the agent, or a fallback chain such as claude:opus,opencode,ccs/work', (value) =>
      someText(value)
        .split(',')
        .map((name) => name.trim()),
    )
    .option(
      '--agent-command <command>',
      'a shell command that reads the prompt on stdin and writes $RALPH_RESULT or, with --agent acp, speaks the Agent Client Protocol',
      someText,
    )
    .option('--verify-command <command>', 'a check to run in place of the detected ones', someText)
    .option('--junit <path>', 'a JUnit file that the checks write, for a result for each test', someText)
    .option('--excuse-failing', 'let the tests that fail before the run go on failing')
    .option('--second-opinion', "have another agent write tests from each task's text")
    .option('--allow-all', 'give the agent full permissions, where there is no sandbox')
    .option('--no-sandbox', 'run agents and checks outside the sandbox')
    .option('--sandbox-write <path>', 'one more folder that they may write in; can be repeated', folders)
    .option('--budget <usd>', 'the most that one turn may spend', usd)
    .option('--run-budget <usd>', 'the most that the whole run may spend', usd)
    .addOption(
      new Option('--billing <source>', 'what pays when an API key would override a subscription').choices(BILLINGS),
    )
    .option('--idle-timeout <duration>', 'end a process that is silent for this long, such as 10m', duration)
    .option('--timeout <duration>', 'end a process that runs for this long', duration)
    .addOption(
      new Option(
        '--deliver <where>',
        "merge puts each task on your branch; branch leaves the work on the run's own; pr opens a pull request",
      ).choices(['merge', 'branch', 'pr']),
    )
    .addOption(
      new Option('--pr-per <what>', 'one pull request for the run, or one for each task that stands alone').choices(
        PULL_PERS,
      ),
    )
    .option('--merge-pr', 'merge a pull request once it is verified and its checks pass')
    .option('--mend-rounds <count>', 'how often each pull request may be mended', rounds)
    .option('--watch', 'stay and mend the pull requests until each is merged or closed, or needs you')
    .addOption(new Option('--in-place', 'work in the folder itself, and commit nothing').conflicts('deliver'))
    .option('--host <user@host>', 'run on that computer, over SSH', someText)
    .option('--workers <address>', 'give the tries and checks to the workers of this Temporal server, or off', someText)
    .option(
      '--workers-remote <url>',
      "the git repository that they share, in place of the project's remote",
      repository,
    )
    .option('--json', 'print the outcome as JSON, and the progress on stderr');
}

export function overridesOf(flags: RunFlags): Partial<RunSettings> {
  const { agent, agentCommand, verifyCommand } = flags;
  // With both flags, the command agent is the chain's last resort unless the chain places it.
  const isPlaced = agent?.some((name) => parseAgent(name).kind === 'acp' && !parseAgent(name).profile);
  const agents = agentCommand && !isPlaced ? [...new Set([...(agent ?? []), 'command'])] : agent;
  const overrides: Partial<RunSettings> = {
    agents,
    agentCommand,
    checks: verifyCommand ? [{ name: 'custom', command: verifyCommand }] : undefined,
    junit: flags.junit,
    excusesFailing: flags.excuseFailing,
    secondOpinion: flags.secondOpinion,
    allowAll: flags.allowAll,
    sandbox: flags.sandbox === false ? 'off' : undefined,
    sandboxWrite: flags.sandboxWrite,
    turnBudgetUsd: flags.budget,
    runBudgetUsd: flags.runBudget,
    billing: flags.billing,
    idleTimeoutMs: flags.idleTimeout,
    timeoutMs: flags.timeout,
    deliver: flags.inPlace ? 'in-place' : flags.deliver,
    pullPer: flags.prPer,
    mergesPull: flags.mergePr,
    mendRounds: flags.mendRounds,
    host: flags.host,
    workers: flags.workers,
    workersRemote: flags.workersRemote,
  };
  return Object.fromEntries(Object.entries(overrides).filter(([, value]) => value !== undefined));
}

export function count(value: string): number {
  if (!/^[1-9]\d{0,8}$/.test(value)) throw new InvalidArgumentError('Give a whole number from 1.');
  return Number(value);
}

export function someText(value: string): string {
  if (!value.trim()) throw new InvalidArgumentError('It cannot be empty.');
  return value;
}

function repository(value: string): string {
  return existsSync(someText(value)) ? resolve(value) : value;
}

export function folders(value: string, earlier: string[] = []): string[] {
  if (!existsSync(value)) throw new InvalidArgumentError('There is no such folder.');
  return [...earlier, resolve(value)];
}

function duration(value: string): number {
  const parsed = durationMs.safeParse(parseDuration(value));
  if (!parsed.success) throw new InvalidArgumentError('Give a time of up to 24 days, such as 90s, 10m or 1h.');
  return parsed.data;
}

function rounds(value: string): number {
  const parsed = mendRounds.safeParse(/^\d+$/.test(value) ? Number(value) : undefined);
  if (!parsed.success) throw new InvalidArgumentError(`Give a whole number from 0 to ${MEND_ROUNDS.most}.`);
  return parsed.data;
}

function usd(value: string): number {
  const parsed = dollars.safeParse(/^\$?[\d.]+$/.test(value) ? Number(value.replace('$', '')) : undefined);
  if (!parsed.success) throw new InvalidArgumentError('Give an amount in dollars, such as 2.50.');
  return parsed.data;
}
