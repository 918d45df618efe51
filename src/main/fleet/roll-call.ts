// Which workers are there. The server remembers for some minutes who has asked each queue for work.
import { version } from '../../../package.json';
import type { FoundWorker } from '../../core/api/workers';
import { queueOf } from '../../core/fleet/names';
import { AGENT_KINDS, type AgentKind } from '../../core/run/agents';
import { askOnce } from './connect';
import type { ConnectionOptions } from './connection';
import { ACTIVITY_QUEUE, POLL_LAPSE_MS } from './temporal';

/** Every worker has the sample's agent. */
const KINDS = (Object.keys(AGENT_KINDS) as AgentKind[]).filter((kind) => kind !== 'scripted');

export function findWorkers(options: ConnectionOptions): Promise<FoundWorker[]> {
  return askOnce(options, async ({ workflowService }) => {
    const asked = (['checks', ...KINDS] as const).map(async (skill) => {
      const queue = { taskQueue: { name: queueOf(version, skill) }, taskQueueType: ACTIVITY_QUEUE };
      const { pollers } = await workflowService.describeTaskQueue({ namespace: options.namespace, ...queue });
      return pollers.map(({ identity, lastAccessTime }) => ({
        skill,
        name: identity ?? '',
        at: Number(lastAccessTime?.seconds) * 1000,
      }));
    });
    const polls = (await Promise.all(asked)).flat();
    return [...new Set(polls.map(({ name }) => name))].sort().map((name) => {
      const own = polls.filter((poll) => poll.name === name);
      return {
        name,
        agents: KINDS.filter((kind) => own.some(({ skill }) => skill === kind)),
        isAsking: own.some(({ at }) => Date.now() - at < POLL_LAPSE_MS),
      };
    });
  });
}
