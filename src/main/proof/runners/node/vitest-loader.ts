// Runs on Node's loader thread, in versions that lack `registerHooks`.
import { type Loaded, withHandOver } from './vitest-source';

export async function load(
  url: string,
  context: object,
  next: (url: string, context: object) => Promise<Loaded>,
): Promise<Loaded> {
  return withHandOver(url, await next(url, context));
}
