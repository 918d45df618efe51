import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { deliversTo, type Flow } from '../../../core/flow/flow';
import { findsOwnWork } from '../../../core/flow/source';
import { appendTasks } from '../../../core/formats/tasks/append';
import type { Environment } from '../../system/environment';
import { inside } from '../../system/files';
import { commitAll, initRepository } from '../../system/git/init';
import { EXAMPLE_TASK } from '../draft';
import { FLOWS_FOLDER } from '../load';

/** Makes a small repository for the flow to work in. Answers with a range of its commits, for a field that needs one. */
export async function makeScratchProject(project: string, flow: Flow, env: Environment): Promise<string> {
  const checkout = { cwd: project, env };
  const write = (path: string, text: string): void => {
    const file = inside(project, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  };
  await initRepository(checkout);
  write('.gitignore', `${FLOWS_FOLDER}\n`);
  const first = await commitAll(checkout, 'Start a rehearsal');
  write('README.md', 'Nothing here is kept.\n');
  const second = await commitAll(checkout, 'Say what this is');

  for (const [at, loop] of flow.loops.entries()) {
    const { taskFile, tracker, idPrefix } = loop;
    const isFed = flow.loops.slice(0, at).some((earlier) => deliversTo(earlier, loop.key));
    if (taskFile && !isFed) write(taskFile, appendTasks(taskFile, '', [EXAMPLE_TASK], idPrefix).text);
    if (findsOwnWork(loop) && tracker) write(tracker, '- [ ] The work\n');
  }
  return `${first}..${second}`;
}
