import { createRequire } from 'node:module';
import { join } from 'node:path';

const manifest = createRequire(import.meta.url).resolve('yaml/package.json');

/** The library's build for Node looks up a variable of the environment at each token, and prints it if that is set. */
export const plainYaml = { yaml: join(manifest, '..', 'browser', 'index.js') };
