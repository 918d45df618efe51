import { requestChanges } from '../flows/requested-changes';
import { contextOf, taskContextOf } from '../runs/afterwards';
import { isReplays } from '../runs/replays';
import { dropTask, keepTasks, reopenTask } from '../runs/review';
import { storedDiff, storedRunDiff } from '../sharing/diffs';
import { runChanges, taskChanges } from '../workspace/net-changes';
import { type Handlers, starting } from './base';

export const review: Handlers<'review'> = {
  changes: async (engine, { project, run, item, isTakenBack }) => {
    if (isReplays(engine.home, project))
      return item ? storedDiff(engine.runs(project), run, item) : storedRunDiff(engine.runs(project), run);
    if (!item) return runChanges(await contextOf(engine, project, run));
    return taskChanges(await taskContextOf(engine, project, run, item), isTakenBack);
  },
  askForChanges: starting(requestChanges),
  keep: keepTasks,
  drop: dropTask,
  reopen: (engine, input, { overrides }) => reopenTask(engine, { ...input, overrides }),
};
