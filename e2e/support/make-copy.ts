import { join } from 'node:path';
import { makeWorld } from './make-world';

type Files = Record<string, string>;

/** A person's folder and a copy of it. Both have the `tracked` files, and only the person has the `local` ones. */
export function makeCopy(tracked: Files, local: Files = {}, prefix = '') {
  const world = makeWorld({ ...tracked, ...local }, { git: false });
  const root = join(world.dir, "Ralph's data", 'copy 1');
  world.write({ 'README.md': 'A project\n', ...tracked }, root);
  return { world, root, places: { root, prefix, original: world.project } };
}
