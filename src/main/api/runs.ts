import type { RunRef } from '../../core/api/desktop';
import type { Command } from '../../core/run/events';
import { isAmong } from '../../core/run/permits';
import { readPrompt, sessionFolder } from '../engine/context';
import { readRecording } from '../engine/playback';
import { WindowPerson } from '../engine/window-person';
import { startLoop } from '../flows/verified-task';
import { addPermits, locateProject } from '../projects/project';
import { contextOf, discardRun, taskContextOf, undoRun } from '../runs/afterwards';
import { needOfJournal } from '../runs/claims';
import type { Engine } from '../runs/engine';
import { isReplays } from '../runs/replays';
import { storedDiff } from '../sharing/diffs';
import { changedFiles, changedTexts, diffOf } from '../workspace/changes';
import { copyIntoProject } from '../workspace/left-out';
import { recover } from '../workspace/undo';
import { api, type Context, engineFor, inProject, starting, streamed } from './base';

/** A handler that gives the run a command. */
function sending<Input extends RunRef>(
  commandOf: (input: Input) => Command,
): (call: { context: Context; input: Input }) => Promise<void> {
  return inProject(async (engine, input: Input) => {
    await engine.send(input.project, input.run, commandOf(input));
  });
}

function attended(
  engine: Engine,
  { project, run, session }: RunRef & { session: number },
): ReturnType<WindowPerson['find']> {
  const folder = sessionFolder(engine.runs(project).locate(run), session);
  return engine.person instanceof WindowPerson ? engine.person.find(folder) : undefined;
}

export const runs = {
  list: api.runs.list.handler(inProject((engine, { project }) => engine.runs(project).list())),
  get: api.runs.get.handler(inProject((engine, { project, run }) => engine.runs(project).load(run))),
  start: api.runs.start.handler(starting(startLoop)),
  watch: api.runs.watch.handler(({ context, input, signal }) =>
    streamed(engineFor(context, input.project).runs(locateProject(input.project)).watch(input.run, signal), signal),
  ),
  pause: api.runs.pause.handler(sending(() => ({ type: 'halt-requested', how: 'pause' }))),
  stop: api.runs.stop.handler(sending(() => ({ type: 'halt-requested', how: 'stop' }))),
  resume: api.runs.resume.handler(
    inProject(async (engine, { project, run, runBudgetUsd, answer }, { overrides }) => {
      await engine.resume(project, run, {
        overrides: { ...overrides, ...(runBudgetUsd && { runBudgetUsd }) },
        command: answer && { type: 'answered', ...answer },
      });
    }),
  ),
  tryNow: api.runs.tryNow.handler(sending(() => ({ type: 'waits-skipped' }))),
  answer: api.runs.answer.handler(
    sending(({ item, accepted, text, choice, document }) => ({
      type: 'answered',
      item,
      accepted,
      text,
      choice,
      document,
    })),
  ),
  lookAgain: api.runs.lookAgain.handler(sending(({ item }) => ({ type: 'looked-again', item }))),
  goInPlace: api.runs.goInPlace.handler(
    inProject(async (engine, { project, run, item }) => {
      await engine.resume(project, run, {
        overrides: { deliver: 'in-place' },
        command: { type: 'looked-again', item },
      });
    }),
  ),
  excuse: api.runs.excuse.handler(sending(({ tests }) => ({ type: 'tests-excused', tests }))),
  permit: api.runs.permit.handler(
    inProject(async (engine, { project, run, permit }) => {
      const runs = engine.runs(project);
      const { tasks, status } = runs.load(run);
      addPermits(engine.home, project, [permit]);
      const isAwaited = tasks.some(({ question }) => isAmong(question?.permits ?? [], permit));
      if (runs.isLive(run) || (isAwaited && status === 'waiting'))
        await engine.send(project, run, { type: 'permitted', permits: [permit] });
    }),
  ),
  retry: api.runs.retry.handler(sending(({ item }) => ({ type: 'item-retried', item }))),
  skip: api.runs.skip.handler(sending(({ item }) => ({ type: 'item-skipped', item }))),
  diff: api.runs.diff.handler(
    inProject(async (engine, { project, run, item }) => {
      if (isReplays(engine.home, project)) return storedDiff(engine.runs(project), run, item);
      return diffOf(await taskContextOf(engine, project, run, item));
    }),
  ),
  recover: api.runs.recover.handler(
    inProject(async (engine, { project, run, item }) => {
      const context = await taskContextOf(engine, project, run, item);
      await engine.exclusively(project, () => recover(context), needOfJournal(run));
    }),
  ),
  copyLeftOut: api.runs.copyLeftOut.handler(
    inProject(async (engine, { project, run, item }) => {
      const context = await taskContextOf(engine, project, run, item);
      copyIntoProject(
        context,
        context.task.leftOut.map(({ path }) => path),
      );
    }),
  ),
  add: api.runs.add.handler(
    inProject(async (engine, { project, run }) => {
      await engine.resume(project, run, { command: { type: 'delivery-chosen', deliver: 'merge' } });
    }),
  ),
  discard: api.runs.discard.handler(inProject((engine, { project, run }) => discardRun(engine, project, run))),
  undo: api.runs.undo.handler(inProject((engine, { project, run }) => undoRun(engine, project, run))),
};

export const changes = {
  files: api.changes.files.handler(
    inProject(async (engine, { project, run, item }) => changedFiles(await taskContextOf(engine, project, run, item))),
  ),
  texts: api.changes.texts.handler(
    inProject(async (engine, { project, run, ...ids }) => changedTexts(await contextOf(engine, project, run), ids)),
  ),
};

export const sessions = {
  read: api.sessions.read.handler(
    inProject((engine, { project, run, session, offset, limit }) => {
      const runs = engine.runs(project);
      const mirror = attended(engine, { project, run, session })?.mirror;
      return readRecording(sessionFolder(runs.locate(run), session), offset, runs.isLive(run), { mirror, limit });
    }),
  ),
  type: api.sessions.type.handler(inProject((engine, input) => attended(engine, input)?.controls.type(input.keys))),
  resize: api.sessions.resize.handler(inProject((engine, input) => attended(engine, input)?.controls.resize(input))),
  finish: api.sessions.finish.handler(inProject((engine, input) => attended(engine, input)?.controls.finish())),
  prompt: api.sessions.prompt.handler(
    inProject((engine, { project, run, session }) =>
      readPrompt(sessionFolder(engine.runs(project).locate(run), session)),
    ),
  ),
};
