import type { WebSocket } from 'ws';
import type { Api } from '../../../core/api/contract';
import type { AgentNotification } from '../../../core/api/server';
import { listApps } from './apps';

/** A client that has stopped reading is dropped. It gets the whole status again when it reconnects. */
const MAX_UNSENT_BYTES = 16 * 2 ** 20;

/** Sends RalphFlow's events to one client, until it goes. */
export function sendEvents(client: WebSocket, api: Api, project: string): void {
  const gone = new AbortController();
  const { signal } = gone;
  client.on('close', () => gone.abort()).on('error', () => client.terminate());
  const send = (type: string, fields: object): void =>
    client.bufferedAmount > MAX_UNSENT_BYTES ? client.terminate() : client.send(JSON.stringify({ type, ...fields }));

  async function sendChanges(): Promise<void> {
    for await (const change of await api.flows.watch({ project }, { signal })) {
      if (change.type === 'library') send('status:full', { apps: listApps(await api.flows.list({ project }), true) });
      else if (change.type === 'file')
        send('file:changed', { app: change.flow, path: `${change.flow}/${change.path}` });
      else send('tracker:updated', { app: change.flow, loop: change.status.key, status: change.status });
    }
  }

  async function sendNotifications(): Promise<void> {
    const without = (some: AgentNotification[], others: AgentNotification[]): AgentNotification[] =>
      some.filter(({ id }) => !others.some((other) => other.id === id));
    let known: AgentNotification[] | undefined;
    for await (const { notifications } of await api.posts.watch({ project }, { signal })) {
      known ??= notifications;
      for (const notification of without(notifications, known)) send('notification:attention', { notification });
      for (const { id } of without(known, notifications)) send('notification:dismissed', { id });
      known = notifications;
    }
  }

  Promise.all([sendNotifications(), sendChanges()]).catch(() => client.close(1011));
}
