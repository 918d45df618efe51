import type { RunRef } from '../../core/api/desktop';
import type { Command } from '../../core/run/events';
import { isAmong } from '../../core/run/permits';
import { jobFolder, readPrompt } from '../engine/context';
import type { Attended } from '../engine/person';
import { readRecording } from '../engine/playback';
import { asItWas } from '../engine/replay/task-then';
import { startLoop } from '../flows/verified-task';
import { addPermits } from '../projects/project';
import { contextOf, discardRun, taskContextOf, undoRun } from '../runs/afterwards';
import { needOfJournal } from '../runs/claims';
import type { Engine } from '../runs/engine';
import { isReplays } from '../runs/replays';
import { takeBackRivals } from '../runs/rivals';
import { storedDiff } from '../sharing/diffs';
import { thenTellIssues } from '../tasks/issues/tell';
import { changedFiles, changedTexts, diffOf } from '../workspace/changes';
import { copyIntoProject } from '../workspace/left-out';
import { recover } from '../workspace/undo';
import { type Handler, type Handlers, starting } from './base';

/** A handler that gives the run a command. */
function sending<Input extends RunRef>(commandOf: (input: Input) => Command): Handler<Input, void> {
  return async (engine, input) => {
    await engine.send(input.project, input.run, commandOf(input));
  };
}

function attended(engine: Engine, { project, run, session }: RunRef & { session: number }): Attended | undefined {
  const folder = jobFolder(engine.runs(project).locate(run), session);
  return engine.person?.find?.(folder);
}

export const runs: Handlers<'runs'> = {
  list: (engine, { project }) => engine.runs(project).list(),
  get: (engine, { project, run }) => engine.runs(project).load(run),
  start: starting(startLoop),
  watch: (engine, { project, run }, { signal }) => engine.runs(project).watch(run, signal),
  pause: sending(() => ({ type: 'halt-requested', how: 'pause' })),
  stop: sending(() => ({ type: 'halt-requested', how: 'stop' })),
  resume: async (engine, { project, run, runBudgetUsd, answer }, { overrides }) => {
    await engine.resume(project, run, {
      overrides: { ...overrides, ...(runBudgetUsd && { runBudgetUsd }) },
      command: answer && { type: 'answered', ...answer },
    });
  },
  tryNow: sending(() => ({ type: 'waits-skipped' })),
  answer: sending(({ project, run, ...answer }) => ({ type: 'answered', ...answer })),
  lookAgain: sending(({ item }) => ({ type: 'looked-again', item })),
  goInPlace: async (engine, { project, run, item }) => {
    await engine.resume(project, run, {
      overrides: { deliver: 'in-place' },
      command: { type: 'looked-again', item },
    });
  },
  excuse: sending(({ tests }) => ({ type: 'tests-excused', tests })),
  permit: async (engine, { project, run, permit }) => {
    const runs = engine.runs(project);
    const { tasks, status } = runs.load(run);
    addPermits(engine.home, project, [permit]);
    const isAwaited = tasks.some(({ question }) => isAmong(question?.permits ?? [], permit));
    if (runs.isLive(run) || (isAwaited && status === 'waiting'))
      await engine.send(project, run, { type: 'permitted', permits: [permit] });
  },
  retry: sending(({ item }) => ({ type: 'item-retried', item })),
  skip: sending(({ item }) => ({ type: 'item-skipped', item })),
  diff: async (engine, { project, run, item }) => {
    if (isReplays(engine.home, project)) return storedDiff(engine.runs(project), run, item);
    return diffOf(await taskContextOf(engine, project, run, item));
  },
  recover: async (engine, { project, run, item }) => {
    const context = await taskContextOf(engine, project, run, item);
    await engine.exclusively(project, () => recover(context), needOfJournal(run));
  },
  copyLeftOut: async (engine, { project, run, item }) => {
    const context = await taskContextOf(engine, project, run, item);
    copyIntoProject(
      context,
      context.task.leftOut.map(({ path }) => path),
    );
  },
  add: async (engine, { project, run, keepsBoth }) => {
    if (!keepsBoth) await takeBackRivals(engine, project, run);
    await engine.resume(project, run, { command: { type: 'delivery-chosen', deliver: 'merge' } });
  },
  discard: (engine, { project, run }) => thenTellIssues(engine, project, discardRun(engine, project, run)),
  undo: (engine, { project, run }) => thenTellIssues(engine, project, undoRun(engine, project, run)),
};

export const changes: Handlers<'changes'> = {
  files: async (engine, { project, run, item, events }) => {
    const context = await taskContextOf(engine, project, run, item);
    const then = events === undefined ? context : asItWas(context, events);
    return then ? changedFiles(then) : [];
  },
  texts: async (engine, { project, run, ...ids }) => changedTexts(await contextOf(engine, project, run), ids),
};

export const sessions: Handlers<'sessions'> = {
  read: (engine, { project, run, session, offset, limit }) => {
    const runs = engine.runs(project);
    const mirror = attended(engine, { project, run, session })?.mirror;
    return readRecording(jobFolder(runs.locate(run), session), offset, runs.isLive(run), { mirror, limit });
  },
  type: (engine, input) => attended(engine, input)?.controls.type(input.keys),
  resize: (engine, input) => attended(engine, input)?.controls.resize(input),
  finish: (engine, input) => attended(engine, input)?.controls.finish(),
  prompt: (engine, { project, run, session }) => readPrompt(jobFolder(engine.runs(project).locate(run), session)),
};
