import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { version } from '../../../package.json';
import { appRoot } from '../system/paths';

let build: string | undefined;

/** Every file under `folder` of `root`, by its path from `root` with forward slashes, in one order on all systems. */
export function filesUnder(root: string, folder: string): string[] {
  return readdirSync(join(root, folder), { withFileTypes: true })
    .flatMap((entry) => (entry.isDirectory() ? filesUnder(root, `${folder}/${entry.name}`) : `${folder}/${entry.name}`))
    .sort();
}

/** Names this very code, such as `0.1.0-4f2a9c01b7de`. Two ends speak one contract only if theirs are the same. */
export function ownBuild(): string {
  if (build) return build;
  const hash = createHash('sha256');
  for (const file of filesUnder(appRoot, 'out/main').filter((name) => name.endsWith('.js')))
    hash.update(file).update(readFileSync(join(appRoot, file)));
  build = `${version}-${hash.digest('hex').slice(0, 12)}`;
  return build;
}
