// A run's state as it holds on this worker: in its folders, and within its sandbox.
import { join } from 'node:path';
import * as z from 'zod';
import { commitId, innerPath } from '../../../core/fleet/outcomes';
import { holdsOnWorkers } from '../../../core/fleet/placement';
import { fileSchema, stampSchema } from '../../../core/fleet/tape';
import { Problem } from '../../../core/problem';
import type { RunState } from '../../../core/run/state';
import type { Task } from '../../../core/run/task';
import type { Order } from '../order';
import type { Premises, Visit } from './site';

const optionalPath = z.union([z.literal(''), innerPath]).optional();
const files = z.array(fileSchema);

export const passedSchema = z.array(z.object({ stamp: stampSchema, result: z.string() }));

/** All of an order that becomes a path or an argument of git, outside the sandbox. */
const boundsSchema = z.object({
  commits: z.array(commitId),
  screenshots: files,
  scripts: files,
  leftOut: z.object({ files }),
  passed: passedSchema,
  state: z.object({
    target: optionalPath,
    spec: z.object({
      branch: innerPath,
      repository: z.object({ prefix: optionalPath, branch: optionalPath }),
      flow: z.object({ folder: optionalPath }),
    }),
    tasks: z.array(
      z.object({
        pull: optionalPath,
        leftOut: z.array(z.object({ path: innerPath })),
        opinion: z.object({ before: commitId, after: commitId }).optional(),
        work: z
          .object({
            base: commitId,
            start: commitId,
            files: commitId,
            commits: z.array(z.object({ id: commitId })),
            unmerged: z.object({ marked: commitId }).optional(),
          })
          .optional(),
      }),
    ),
  }),
});

export function orderIn(text: string): Order {
  const order = JSON.parse(text);
  const { error } = boundsSchema.safeParse(order);
  if (error) throw new Problem(`It was sent something that it cannot take. ${z.prettifyError(error).slice(0, 500)}`);
  return order;
}

/** `task` takes the place of the one with its key. */
export function ownState({ state }: Order, task: Task, { id, site }: Visit, premises: Premises): RunState {
  const { cwd: root } = site.clone;
  const { prefix = '', branch = '' } = state.spec.repository ?? {};
  const tasks = state.tasks.map((each) => (each.key === task.key ? task : each));
  return {
    ...state,
    spec: {
      ...state.spec,
      id,
      project: join(root, prefix, '.'),
      repository: { root, prefix, branch, hasIdentity: false },
    },
    settings: {
      ...state.settings,
      sandbox: premises.isSandboxed ? 'on' : 'off',
      sandboxWrite: premises.sandboxWrite,
      permits: state.settings.permits?.filter(holdsOnWorkers),
      overridingKeys: premises.overridingKeys,
      copyFiles: undefined,
    },
    permits: [],
    pool: 0,
    tasks,
    positions: new Map(tasks.map(({ key }, position) => [key, position])),
  };
}
