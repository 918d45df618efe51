// The one primitive of a proof: run checks on a set of files in a clean copy, and read a result for each test.
import { createHash, randomUUID } from 'node:crypto';
import { join, posix } from 'node:path';
import { wordsOf } from '../../core/proof/commands';
import type { CheckRun, Trial } from '../../core/proof/proof';
import { missingProgram, passes } from '../../core/proof/runs';
import { permitsOf } from '../../core/run/sandbox';
import { inWorktree, tryNumberOf } from '../../core/run/task';
import { treeOf } from '../system/git/commits';
import { covers } from '../system/git/status';
import { clearBeside, restoreSources, showAlone } from '../workspace/clean-copy';
import { copyOver, fingerprintOf } from '../workspace/copies';
import { enginePaths, repositoryOf, seatOf, storeCheckout } from '../workspace/places';
import { setupBuilds, setupDue } from '../workspace/set-up';
import type { Survey, WorkContext } from '../workspace/survey';
import { forget, recall, remember } from './cache';
import type { ProofContext, WantedCheck } from './context';
import { isOnPath } from './runners/shim/shims';

/** What holds for as long as one look at the person's folder does. */
const sittings = new WeakMap<Survey, { id: string; copies: string }>();

export interface Variation {
  /** Private copies that are not to be there. */
  withheld?: string[];
  /** More of the person's files, from the repository's root. They may lie beside it. */
  extras?: string[];
  /** Only to see which of this computer's ports it calls. */
  probesPorts?: boolean;
}

export class Trials {
  /** That of the clean copy. */
  readonly clean: WorkContext;

  constructor(private readonly context: ProofContext) {
    this.clean = { ...context, isClean: true };
  }

  failed(runs: CheckRun[]): CheckRun[] {
    return runs.filter((run) => !passes(run, this.context.state.excused));
  }

  /** In place the folder is checked as it is, and `commit` only names it, if there is a repository. */
  async run(
    commit: string | undefined,
    checks: WantedCheck[],
    trial?: Trial,
    { withheld = [], extras, probesPorts }: Variation = {},
  ): Promise<CheckRun[]> {
    const { context, clean } = this;
    const isApart = commit !== undefined && inWorktree(context.task);
    const runs: CheckRun[] = [];
    if (checks.length === 0) return runs;
    const stamps = await Promise.all(
      checks.map((check) => (commit && !extras && !probesPorts ? this.stampOf(commit, check) : undefined)),
    );
    if (isApart) await this.show(commit, checks, withheld, extras);
    for (const [at, check] of checks.entries()) {
      const stamp = stamps[at];
      if (isApart && at > 0) await restoreSources(clean);
      // In place an agent also changes what no snapshot holds, so the same files may rightly give another result.
      const result = await context.check(check, { trial, stamp: isApart ? stamp : undefined, probesPorts });
      runs.push(result);
      const isWorthKeeping = trial === 'before' || (!trial && passes(result, context.state.excused));
      if (stamp && isWorthKeeping && !missingProgram(result)) {
        remember(context, stamp, { result, run: context.state.spec.id, sitting: (await this.sitting()).id });
        if (commit) await context.cached?.(commit, stamp, result);
      }
    }
    if (extras) await clearBeside(clean);
    return runs;
  }

  /** With `isForProof`, a failure from an earlier sitting is not believed: the person may have mended its cause since. */
  async cached(commit: string, check: WantedCheck, isForProof: boolean): Promise<CheckRun | undefined> {
    const entry = recall(this.context, await this.stampOf(commit, check));
    if (!entry) return undefined;
    const isDoubtful = entry.result.exitCode !== 0 && !entry.isConfirmed && entry.sitting !== (await this.sitting()).id;
    if (isForProof && isDoubtful) return undefined;
    return {
      ...entry.result,
      name: check.name,
      session: entry.run === this.context.state.spec.id ? entry.result.session : undefined,
    };
  }

  async before(commit: string, checks: WantedCheck[], isForProof = true): Promise<CheckRun[]> {
    const known = await Promise.all(checks.map((check) => this.cached(commit, check, isForProof)));
    const fresh = await this.run(
      commit,
      checks.filter((_, at) => !known[at]),
      'before',
    );
    return known.flatMap((each) => each ?? fresh.shift() ?? []);
  }

  async confirm(commit: string, checks: WantedCheck[]): Promise<void> {
    for (const stamp of await Promise.all(checks.map((check) => this.stampOf(commit, check)))) {
      const entry = recall(this.context, stamp);
      if (entry?.result.exitCode && !entry.isConfirmed) remember(this.context, stamp, { ...entry, isConfirmed: true });
    }
  }

  async forget(commit: string, checks: WantedCheck[]): Promise<void> {
    for (const check of checks) forget(this.context, await this.stampOf(commit, check));
  }

  private async show(commit: string, checks: WantedCheck[], withheld: string[], extras: string[] = []): Promise<void> {
    const { context, clean } = this;
    const { root, prefix } = repositoryOf(context.state);
    const { copies } = await context.survey();
    // A flow's own folder is no part of the work, and may hold the script of a stage's check.
    const scripts = checks
      .flatMap(({ command }) => wordsOf(command).map((word) => posix.join(prefix, word)))
      .filter(covers(enginePaths(context.state)));
    await showAlone(clean, commit, [...copies.filter((path) => !withheld.includes(path)), ...scripts]);
    const command = setupDue(clean) ?? setupBuilds(clean);
    if (command) {
      await context.setUp(command);
      await restoreSources(clean);
    }
    for (const path of extras) await copyOver(root, seatOf(clean).root, path);
  }

  private async sitting(): Promise<{ id: string; copies: string }> {
    const { context } = this;
    if (!inWorktree(context.task)) return { id: `${process.pid}`, copies: 'in place' };
    const [survey, { root }] = [await context.survey(), repositoryOf(context.state)];
    const known = sittings.get(survey) ?? {
      id: randomUUID(),
      copies: digestOf(survey.copies.map((path) => [path, fingerprintOf(join(root, path))])),
    };
    sittings.set(survey, known);
    return known;
  }

  /** Stands for all that we know to go into a check's result. */
  private async stampOf(commit: string, { command, junit }: WantedCheck): Promise<string> {
    const { state, task, env } = this.context;
    const told = {
      RALPH_ITEM: task.id,
      RALPH_STAGE: task.stage,
      RALPH_VISIT: tryNumberOf(task),
      RALPHFLOW_LOOP: task.loop,
    };
    const read = Object.entries(told).filter(([name]) => command.includes(name));
    const [tree, { copies }] = await Promise.all([treeOf(storeCheckout(this.context), commit), this.sitting()]);
    const isInstalled = isOnPath(wordsOf(command.trim())[0] ?? '', env);
    const { setupCommand, sandbox, sandboxWrite } = state.settings;
    const reach = sandbox === 'on' ? [[permitsOf(state), sandboxWrite]] : [];
    // Workers share results, and no two have the same folders.
    const programs = this.context.isOnWorker ? [process.platform, process.arch] : env.PATH;
    return digestOf([tree, command, junit, read, copies, setupCommand, programs, isInstalled, ...reach]);
  }
}

export function digestOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 24);
}
