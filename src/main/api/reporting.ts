import { EventEmitter, on } from 'node:events';

/** What `work` tells on its way, and then its result. */
export async function* reporting<Update, Result>(
  work: (tell: (update: Update) => void) => Promise<Result>,
): AsyncGenerator<Update | Result> {
  const updates = new EventEmitter();
  const stream = on(updates, 'update', { close: ['end'] }) as AsyncIterable<[Update]>;
  const result = work((update) => void updates.emit('update', update));
  void result.catch(() => undefined).then(() => updates.emit('end'));
  for await (const [update] of stream) yield update;
  yield await result;
}
