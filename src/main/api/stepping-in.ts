import { Problem } from '../../core/problem';
import type { Command } from '../../core/run/events';
import { jobFolder, readPrompt } from '../engine/context';
import { withoutContract } from '../engine/prompts/prompt';
import { branchRun } from '../runs/branch';
import type { Engine } from '../runs/engine';
import { rivalTasks } from '../runs/rivals';
import type { Handlers } from './base';

/** Unlike an answer, these never resume a run. */
async function sendLive(engine: Engine, project: string, run: string, command: Command): Promise<void> {
  if (!engine.runs(project).isLive(run)) throw new Problem('This run is not going. Resume it first.', 'conflict');
  await engine.send(project, run, command);
}

export const stepIn: Handlers<'stepIn'> = {
  note: (engine, { project, run, item, text }) => sendLive(engine, project, run, { type: 'noted', item, text }),
  takeOver: (engine, { project, run, item }) => {
    if (!engine.person?.find && engine.going(run))
      throw new Problem(
        'A command drives this run, so its agent cannot be taken over here. Pause it, then resume it here.',
        'conflict',
      );
    return sendLive(engine, project, run, { type: 'taken-over', item });
  },
  prompt: (engine, { project, run, session }) =>
    withoutContract(readPrompt(jobFolder(engine.runs(project).locate(run), session))),
  rivals: (engine, { project, run }) => rivalTasks(engine.runs(project), run),
  branch: async (engine, input) => (await branchRun(engine, input)).id,
};
