import { Problem } from '../../core/problem';
import type { Command } from '../../core/run/events';
import { readPrompt, sessionFolder } from '../engine/context';
import { withoutContract } from '../engine/prompts/prompt';
import { WindowPerson } from '../engine/window-person';
import { branchRun } from '../runs/branch';
import type { Studio } from '../runs/studio';
import { api, inProject } from './base';

/** Unlike an answer, these never resume a run. */
async function sendLive(studio: Studio, project: string, run: string, command: Command): Promise<void> {
  if (!studio.runs(project).isLive(run)) throw new Problem('This run is not going. Resume it first.', 'conflict');
  await studio.send(project, run, command);
}

export const stepIn = {
  note: api.stepIn.note.handler(
    inProject((studio, { project, run, item, text }) => sendLive(studio, project, run, { type: 'noted', item, text })),
  ),
  takeOver: api.stepIn.takeOver.handler(
    inProject((studio, { project, run, item }) => {
      if (!(studio.person instanceof WindowPerson) && studio.going(run))
        throw new Problem(
          'A command drives this run, so its agent cannot be taken over here. Pause it, then resume it here.',
          'conflict',
        );
      return sendLive(studio, project, run, { type: 'taken-over', item });
    }),
  ),
  prompt: api.stepIn.prompt.handler(
    inProject((studio, { project, run, session }) =>
      withoutContract(readPrompt(sessionFolder(studio.runs(project).locate(run), session))),
    ),
  ),
  branch: api.stepIn.branch.handler(inProject(async (studio, input) => (await branchRun(studio, input)).id)),
};
