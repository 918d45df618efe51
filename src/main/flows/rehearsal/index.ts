import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Draft } from '../../../core/builder/draft';
import { inspect } from '../../../core/builder/inspect';
import { type Flow, type Loop, stageOf } from '../../../core/flow/flow';
import { Problem } from '../../../core/problem';
import { type Direction, fateOf, type Pitfall, pitfallOf, withDirection } from '../../../core/run/rehearsal';
import type { RunSettings, RunSpec, TaskSpec } from '../../../core/run/spec';
import { jobOf, type RunState, taskOf } from '../../../core/run/state';
import { type Task, taskKey } from '../../../core/run/task';
import { ownTasks } from '../../../core/run/task-list';
import { CUE_VARIABLE, type Cue } from '../../agents/scripted/cue';
import { readLoopTasks, taskSpecOf } from '../../engine/task-file';
import { type ActiveRun, Engine } from '../../runs/engine';
import { startRun } from '../../runs/start';
import { attempt } from '../../system/attempt';
import type { Environment } from '../../system/environment';
import { ownProgram } from '../../system/paths';
import { makePrivateFolder } from '../../system/private-files';
import { runInPty } from '../../system/pty';
import type { Runner } from '../../system/runner';
import { EXAMPLE_TASK, flowOfDraft } from '../draft';
import { checkPart, tryPart } from './cues';
import { makeScratchProject } from './scratch';

const BEAT_MS = 400;

const SETTINGS: Partial<RunSettings> = {
  agents: ['scripted'],
  setupCommand: '',
  checks: [{ name: 'custom', command: "(the project's checks)" }],
};

/** By their scratch project. */
const rehearsals = new Map<string, Rehearsal>();

/** Gives the scratch project and its run, and removes both when the caller has had enough. */
export async function* rehearse(
  home: string,
  env: Promise<Environment>,
  { draft, directions, fast }: { draft: Draft; directions: Direction[]; fast: boolean },
  signal?: AbortSignal,
): AsyncGenerator<{ project: string; run: string }> {
  const error = inspect(draft).problems.find(({ severity }) => severity === 'error');
  if (error) throw new Problem(`The flow cannot be rehearsed yet. ${error.message}`);
  const flow = flowOfDraft(draft, 'rehearsal');
  const rehearsal = new Rehearsal(home, env, directions, fast);
  try {
    yield { project: rehearsal.project, run: await rehearsal.start(flow) };
    if (signal && !signal.aborted) await once(signal, 'abort');
  } finally {
    await rehearsal.end();
  }
}

export function rehearsalIn(project: string): Rehearsal | undefined {
  return rehearsals.get(project);
}

export async function endRehearsals(): Promise<void> {
  await Promise.allSettled([...rehearsals.values()].map((each) => each.end()));
}

/** Removes what a crash has left. Only the one process that has the window may call it. */
export function sweepRehearsals(home: string): void {
  // What cannot be removed waits for the next start.
  attempt(() => rmSync(parentIn(home), { recursive: true, force: true, maxRetries: 3 }));
}

function parentIn(home: string): string {
  return join(home, 'rehearsals');
}

/**
 * A run of the real engine in which the scripted agent plays every process. It has a data folder and an engine of its
 * own, so that nothing lists it, announces it or waits for it.
 */
class Rehearsal {
  readonly project: string;
  readonly engine: Engine;
  private range = '';
  private active?: ActiveRun;
  private ending?: Promise<void>;

  constructor(
    realHome: string,
    env: Promise<Environment>,
    private directions: Direction[],
    private isFast: boolean,
  ) {
    makePrivateFolder(parentIn(realHome));
    const home = realpathSync(mkdtempSync(join(parentIn(realHome), 'r')));
    this.project = join(home, 'project');
    mkdirSync(this.project);
    this.engine = new Engine({
      rehearsal: { home, env, runner: this.standIn },
      // Not from within the driver's own recording.
      listener: () => queueMicrotask(() => this.answerApprovals()),
      onLaunch: (run): void => {
        this.active = run;
      },
    });
    rehearsals.set(this.project, this);
  }

  /** Answers with the run's id. */
  async start(flow: Flow): Promise<string> {
    const { engine, project } = this;
    this.range = await makeScratchProject(project, flow, await engine.env);
    const items = (loop: Loop, spec: RunSpec): TaskSpec[] =>
      loop.taskFile
        ? readLoopTasks(spec, loop).map(taskSpecOf)
        : ownTasks(loop, 1, loop.fedBy.length ? '' : EXAMPLE_TASK.text);
    return (await startRun(engine, { project, flow, title: `Rehearsal of ${flow.name}`, items, overrides: SETTINGS }))
      .id;
  }

  /** Counts from the next time that a task comes to the stage. */
  direct({ direction, fast = this.isFast }: { direction?: Direction; fast?: boolean }): void {
    this.isFast = fast;
    if (direction) this.directions = withDirection(this.directions, direction);
  }

  /** It stays listed until it is gone, so that quitting also waits for an ending that has begun. */
  end(): Promise<void> {
    this.ending ??= this.engine
      .close()
      .then(() => rm(this.engine.home, { recursive: true, force: true, maxRetries: 3 }))
      .finally(() => rehearsals.delete(this.project));
    return this.ending;
  }

  /** Whatever program the engine asks for, it gets the scripted agent: no command of the draft's can run. */
  private readonly standIn: Runner = (launch, onOutput) => {
    const state = (this.active as ActiveRun).driver.state;
    const task = taskOf(state, taskKey(launch.env.RALPHFLOW_LOOP ?? '', launch.env.RALPH_ITEM ?? ''));
    const part =
      task.step?.kind === 'turn'
        ? tryPart(state, task, this.fails(state, task, ['agent', 'review']), this.range)
        : checkPart(
            state,
            task,
            (task.phase === 'check' || task.draft !== undefined) &&
              !jobOf(state, task)?.trial &&
              this.fails(state, task, ['check']),
          );
    const cue: Cue = { ...part, beatMs: this.isFast ? 0 : BEAT_MS };
    const { program, args, env } = ownProgram('scripted-agent');
    return runInPty(
      { ...launch, program, args, env: { ...launch.env, ...env, [CUE_VARIABLE]: JSON.stringify(cue) } },
      onOutput,
    );
  };

  /** A stage's own approval is part of the script. Any other question, such as at a limit, is left to the person. */
  private answerApprovals(): void {
    const driver = this.active?.driver;
    const task = driver?.state.tasks.find(
      ({ phase, question }) => phase === 'approve' && question?.kind.match(/approval|choice/),
    );
    if (!driver || !task) return;
    const accepted = !this.fails(driver.state, task, ['approval']);
    driver.send({
      type: 'answered',
      item: task.key,
      accepted,
      choice: 0,
      text: accepted ? '' : 'Sent back in the rehearsal.',
    });
  }

  private fails(state: RunState, task: Task, here: Pitfall[]): boolean {
    const fate = fateOf(this.directions, task);
    const pitfall = pitfallOf(stageOf(state.spec.flow, task));
    if (fate === 'pass' || !pitfall || !here.includes(pitfall)) return false;
    if (fate === 'fail-once') this.direct({ direction: { loop: task.loop, stage: task.stage, fate: 'pass' } });
    return true;
  }
}
