import { Problem } from '../../core/problem';
import type { RunSettings } from '../../core/run/spec';
import { readProject } from '../projects/project';
import type { Engine } from '../runs/engine';
import { startRun } from '../runs/start';
import { ownFlow } from './templates';

const TITLE = 'Set up checks';
const TASK = 'Give this project checks that fail when something in it is broken.';

/** Gives the id of the run. */
export async function setUpChecks(engine: Engine, project: string, overrides?: Partial<RunSettings>): Promise<string> {
  const flow = ownFlow('set-up-checks');
  const unfinished = engine.runs(project).unfinished((run) => !run.isFlow && run.flow === flow.name);
  if (unfinished && unfinished.status !== 'failed' && unfinished.status !== 'stopped') return unfinished.id;
  if ((await readProject(engine.home, project, await engine.env)).lack === 'git')
    throw new Problem('Checks are tried out in a copy of your project, and making one needs Git. Install it first.');

  const run = await startRun(engine, {
    project,
    flow,
    title: TITLE,
    items: () => [{ id: 'checks', title: TITLE, text: TASK, needs: [] }],
    presets: { retryDelayMs: 1000 },
    // Accepting the checks is the person's look at the work, wherever other work goes.
    overrides: { ...overrides, deliver: 'merge' },
  });
  return run.id;
}
