import type { Command } from '../../core/run/events';
import { isAmong } from '../../core/run/permits';
import { readPrompt, sessionFolder } from '../engine/context';
import { readRecording } from '../engine/playback';
import { WindowPerson } from '../engine/window-person';
import { startLoop } from '../flows/verified-task';
import { addPermits, locateProject } from '../projects/project';
import { discardRun, taskContextOf, undoRun } from '../runs/afterwards';
import { needOfJournal } from '../runs/claims';
import type { Engine } from '../runs/engine';
import { isReplays } from '../runs/replays';
import { storedDiff } from '../sharing/diffs';
import { diffOf } from '../workspace/changes';
import { copyIntoProject } from '../workspace/left-out';
import { recover } from '../workspace/undo';
import { api, engineFor, inProject, streamed } from './base';

async function send(
  engine: Engine,
  { project, run }: { project: string; run: string },
  command: Command,
): Promise<void> {
  await engine.send(project, run, command);
}

function attended(
  engine: Engine,
  { project, run, session }: { project: string; run: string; session: number },
): ReturnType<WindowPerson['find']> {
  const folder = sessionFolder(engine.runs(project).locate(run), session);
  return engine.person instanceof WindowPerson ? engine.person.find(folder) : undefined;
}

export const runs = {
  list: api.runs.list.handler(inProject((engine, { project }) => engine.runs(project).list())),
  get: api.runs.get.handler(inProject((engine, { project, run }) => engine.runs(project).load(run))),
  start: api.runs.start.handler(
    inProject(async (engine, input, { overrides }) => (await startLoop(engine, { ...input, overrides })).id),
  ),
  watch: api.runs.watch.handler(({ context, input, signal }) =>
    streamed(engineFor(context, input.project).runs(locateProject(input.project)).watch(input.run, signal), signal),
  ),
  pause: api.runs.pause.handler(
    inProject((engine, input) => send(engine, input, { type: 'halt-requested', how: 'pause' })),
  ),
  stop: api.runs.stop.handler(
    inProject((engine, input) => send(engine, input, { type: 'halt-requested', how: 'stop' })),
  ),
  resume: api.runs.resume.handler(
    inProject(async (engine, { project, run, runBudgetUsd, answer }, { overrides }) => {
      await engine.resume(project, run, {
        overrides: { ...overrides, ...(runBudgetUsd && { runBudgetUsd }) },
        command: answer && { type: 'answered', ...answer },
      });
    }),
  ),
  tryNow: api.runs.tryNow.handler(inProject((engine, input) => send(engine, input, { type: 'waits-skipped' }))),
  answer: api.runs.answer.handler(
    inProject((engine, { item, accepted, text, choice, document, ...input }) =>
      send(engine, input, { type: 'answered', item, accepted, text, choice, document }),
    ),
  ),
  lookAgain: api.runs.lookAgain.handler(
    inProject((engine, { item, ...input }) => send(engine, input, { type: 'looked-again', item })),
  ),
  goInPlace: api.runs.goInPlace.handler(
    inProject(async (engine, { project, run, item }) => {
      await engine.resume(project, run, {
        overrides: { deliver: 'in-place' },
        command: { type: 'looked-again', item },
      });
    }),
  ),
  excuse: api.runs.excuse.handler(
    inProject((engine, { tests, ...input }) => send(engine, input, { type: 'tests-excused', tests })),
  ),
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
  retry: api.runs.retry.handler(
    inProject((engine, { item, ...input }) => send(engine, input, { type: 'item-retried', item })),
  ),
  skip: api.runs.skip.handler(
    inProject((engine, { item, ...input }) => send(engine, input, { type: 'item-skipped', item })),
  ),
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
