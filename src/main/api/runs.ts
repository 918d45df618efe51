import type { Command } from '../../core/run/events';
import { isAmong } from '../../core/run/permits';
import { readPrompt, sessionFolder } from '../engine/context';
import { readRecording } from '../engine/playback';
import { WindowPerson } from '../engine/window-person';
import { startLoop } from '../flows/verified-task';
import { addPermits, locateProject } from '../projects/project';
import { discardRun, itemContextOf, undoRun } from '../runs/afterwards';
import { needOfJournal } from '../runs/claims';
import { isReplays } from '../runs/replays';
import type { Studio } from '../runs/studio';
import { storedDiff } from '../sharing/diffs';
import { diffOf } from '../workspace/changes';
import { copyIntoProject } from '../workspace/left-out';
import { recover } from '../workspace/undo';
import { api, inProject, streamed, studioFor } from './base';

async function send(
  studio: Studio,
  { project, run }: { project: string; run: string },
  command: Command,
): Promise<void> {
  await studio.send(project, run, command);
}

function attended(
  studio: Studio,
  { project, run, session }: { project: string; run: string; session: number },
): ReturnType<WindowPerson['find']> {
  const folder = sessionFolder(studio.runs(project).locate(run), session);
  return studio.person instanceof WindowPerson ? studio.person.find(folder) : undefined;
}

export const runs = {
  list: api.runs.list.handler(inProject((studio, { project }) => studio.runs(project).list())),
  get: api.runs.get.handler(inProject((studio, { project, run }) => studio.runs(project).load(run))),
  start: api.runs.start.handler(
    inProject(async (studio, input, { overrides }) => (await startLoop(studio, { ...input, overrides })).id),
  ),
  watch: api.runs.watch.handler(({ context, input, signal }) =>
    streamed(studioFor(context, input.project).runs(locateProject(input.project)).watch(input.run, signal), signal),
  ),
  pause: api.runs.pause.handler(
    inProject((studio, input) => send(studio, input, { type: 'halt-requested', how: 'pause' })),
  ),
  stop: api.runs.stop.handler(
    inProject((studio, input) => send(studio, input, { type: 'halt-requested', how: 'stop' })),
  ),
  resume: api.runs.resume.handler(
    inProject(async (studio, { project, run, runBudgetUsd, answer }, { overrides }) => {
      await studio.resume(project, run, {
        overrides: { ...overrides, ...(runBudgetUsd && { runBudgetUsd }) },
        command: answer && { type: 'answered', ...answer },
      });
    }),
  ),
  tryNow: api.runs.tryNow.handler(inProject((studio, input) => send(studio, input, { type: 'waits-skipped' }))),
  answer: api.runs.answer.handler(
    inProject((studio, { item, accepted, text, choice, document, ...input }) =>
      send(studio, input, { type: 'answered', item, accepted, text, choice, document }),
    ),
  ),
  lookAgain: api.runs.lookAgain.handler(
    inProject((studio, { item, ...input }) => send(studio, input, { type: 'looked-again', item })),
  ),
  goInPlace: api.runs.goInPlace.handler(
    inProject(async (studio, { project, run, item }) => {
      await studio.resume(project, run, {
        overrides: { deliver: 'in-place' },
        command: { type: 'looked-again', item },
      });
    }),
  ),
  excuse: api.runs.excuse.handler(
    inProject((studio, { tests, ...input }) => send(studio, input, { type: 'tests-excused', tests })),
  ),
  permit: api.runs.permit.handler(
    inProject(async (studio, { project, run, permit }) => {
      const runs = studio.runs(project);
      const { items, status } = runs.load(run);
      addPermits(studio.home, project, [permit]);
      const isAwaited = items.some(({ question }) => isAmong(question?.permits ?? [], permit));
      if (runs.isLive(run) || (isAwaited && status === 'waiting'))
        await studio.send(project, run, { type: 'permitted', permits: [permit] });
    }),
  ),
  retry: api.runs.retry.handler(
    inProject((studio, { item, ...input }) => send(studio, input, { type: 'item-retried', item })),
  ),
  skip: api.runs.skip.handler(
    inProject((studio, { item, ...input }) => send(studio, input, { type: 'item-skipped', item })),
  ),
  diff: api.runs.diff.handler(
    inProject(async (studio, { project, run, item }) => {
      if (isReplays(studio.home, project)) return storedDiff(studio.runs(project), run, item);
      return diffOf(await itemContextOf(studio, project, run, item));
    }),
  ),
  recover: api.runs.recover.handler(
    inProject(async (studio, { project, run, item }) => {
      const context = await itemContextOf(studio, project, run, item);
      await studio.exclusively(project, () => recover(context), needOfJournal(run));
    }),
  ),
  copyLeftOut: api.runs.copyLeftOut.handler(
    inProject(async (studio, { project, run, item }) => {
      const context = await itemContextOf(studio, project, run, item);
      copyIntoProject(
        context,
        context.item.leftOut.map(({ path }) => path),
      );
    }),
  ),
  add: api.runs.add.handler(
    inProject(async (studio, { project, run }) => {
      await studio.resume(project, run, { command: { type: 'delivery-chosen', deliver: 'merge' } });
    }),
  ),
  discard: api.runs.discard.handler(inProject((studio, { project, run }) => discardRun(studio, project, run))),
  undo: api.runs.undo.handler(inProject((studio, { project, run }) => undoRun(studio, project, run))),
};

export const sessions = {
  read: api.sessions.read.handler(
    inProject((studio, { project, run, session, offset, limit }) => {
      const runs = studio.runs(project);
      const mirror = attended(studio, { project, run, session })?.mirror;
      return readRecording(sessionFolder(runs.locate(run), session), offset, runs.isLive(run), { mirror, limit });
    }),
  ),
  type: api.sessions.type.handler(inProject((studio, input) => attended(studio, input)?.controls.type(input.keys))),
  resize: api.sessions.resize.handler(inProject((studio, input) => attended(studio, input)?.controls.resize(input))),
  finish: api.sessions.finish.handler(inProject((studio, input) => attended(studio, input)?.controls.finish())),
  prompt: api.sessions.prompt.handler(
    inProject((studio, { project, run, session }) =>
      readPrompt(sessionFolder(studio.runs(project).locate(run), session)),
    ),
  ),
};
