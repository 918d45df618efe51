import { statSync } from 'node:fs';
import { join } from 'node:path';
import { WORKFLOW_PATHS } from '../../core/flow/view-paths';
import { plainText } from '../../core/formats/line-ends';
import { LIMITS } from '../../core/limits';
import { messageOf } from '../../core/problem';
import { latestDocument } from '../../core/run/documents';
import type { Fact } from '../../core/run/events';
import type { RunState } from '../../core/run/state';
import { inside, readText, stampOf } from '../system/files';
import type { TaskSource } from './context';
import { currentTask } from './views/workflow-files';

const [PLAN_FILE] = WORKFLOW_PATHS.plan;

/** The plan's view may be edited while no agent is at work, and the run then follows the edit. */
export class PlanSource implements TaskSource {
  private stamp?: string;

  poll(state: RunState): Fact[] {
    const path = join(state.spec.project, PLAN_FILE);
    const stamp = stampOf(path);
    if (stamp === this.stamp) return [];
    this.stamp = stamp;
    const task = currentTask(state);
    const isNewer = (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) > (task?.documentAt ?? Infinity);
    if (!task || task.step || !isNewer) return [];
    try {
      const text = plainText(readText(inside(state.spec.project, PLAN_FILE), LIMITS.configBytes, PLAN_FILE)).trim();
      return text && text !== plainText(latestDocument(task)?.text ?? '')
        ? [{ type: 'document-edited', item: task.key, text }]
        : [];
    } catch (error) {
      return [{ type: 'warned', message: `${messageOf(error)} The run goes on with the plan that it knew.` }];
    }
  }
}
