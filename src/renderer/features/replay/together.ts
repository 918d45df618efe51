/** An answer waits no longer than this for the others. */
const PATIENCE_MS = 100;

const awaited = new Set<Promise<unknown>>();

/** Holds an answer back until those that were asked for with it have come, so that one frame paints them all. */
export async function together<T>(answer: Promise<T>): Promise<T> {
  awaited.add(answer);
  const value = await answer.finally(() => awaited.delete(answer));
  if (awaited.size > 0)
    await Promise.race([Promise.allSettled(awaited), new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);
  return value;
}
