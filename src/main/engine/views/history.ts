import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { writeFile as writeAtomically } from 'atomically';
import { isActive, type Job, type RunState } from '../../../core/run/state';
import { summarise } from '../../../core/run/summary';
import { stagingPath } from '../../system/files';
import { PRIVATE_FILE, privateStream } from '../../system/private-files';
import { transcriptOf } from './transcript';

const HISTORY_VERSION = 1;

/** `RUN.json` and `RUN.log` in `~/.claude/ralph-state`. */
export class HistoryView {
  /** The jobs that the log holds. It only grows, so that a long run's output is copied once. */
  private logged = new Set<number>();

  constructor(private readonly runFolder: string) {}

  async write(state: RunState): Promise<void> {
    const folder = join(homedir(), '.claude', 'ralph-state');
    const path = join(folder, state.spec.id);
    await mkdir(folder, { recursive: true });
    const json = `${JSON.stringify(historyOf(state), null, 2)}\n`;
    await writeAtomically(`${path}.json`, json, { fsync: false, ...PRIVATE_FILE, tmpCreate: stagingPath });

    const logged = existsSync(`${path}.log`) ? this.logged : new Set<number>();
    const ended = state.jobs.filter(({ status }) => status !== 'running');
    const fresh = ended.filter(({ id }) => !logged.has(id));
    // A write that fails leaves the log in doubt, so the next one starts it again.
    this.logged = new Set();
    await pipeline(transcriptOf(this.runFolder, fresh), privateStream(`${path}.log`, logged.size ? 'a' : 'w'));
    this.logged = new Set(ended.map(({ id }) => id));
  }
}

function historyOf(state: RunState): object {
  const { id, project, title, status, verified, spend } = summarise(state);
  return {
    version: HISTORY_VERSION,
    run: id,
    project,
    title,
    task: state.tasks[0]?.text,
    status,
    verified,
    costUsd: spend.costUsd ?? null,
    costEstimated: spend.estimated,
    startedAt: timeOf(state.startedAt),
    updatedAt: timeOf(state.updatedAt),
    endedAt: isActive(status) ? null : timeOf(state.updatedAt),
    commits: state.tasks.flatMap((task) => task.commits),
    iterations: iterationsOf(state.jobs).map(({ agentTry, checks }, at) => ({
      iteration: at + 1,
      stage: agentTry.stage,
      try: agentTry.tryNumber,
      agent: agentTry.label,
      startedAt: timeOf(agentTry.startedAt),
      endedAt: timeOf((checks.at(-1) ?? agentTry).endedAt),
      status: agentTry.result?.status ?? agentTry.failure?.kind ?? agentTry.status,
      summary: agentTry.result?.summary ?? agentTry.failure?.message,
      costUsd: agentTry.usage?.costUsd ?? null,
      checks: checks.map(({ label, status }) => ({ command: label, status })),
    })),
  };
}

/** Each try, with the checks that judged it. */
function iterationsOf(jobs: Job[]): { agentTry: Job; checks: Job[] }[] {
  const iterations: ReturnType<typeof iterationsOf> = [];
  for (const job of jobs) {
    if (job.kind === 'turn') iterations.push({ agentTry: job, checks: [] });
    if (job.kind === 'check' && !job.trial)
      iterations.findLast(({ agentTry }) => agentTry.item === job.item)?.checks.push(job);
  }
  return iterations;
}

function timeOf(at?: number): string | null {
  return at === undefined ? null : new Date(at).toISOString();
}
