// Bundles the command line, and compiles all of it for src/main/cli/start.ts to load.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { build } from 'vite';
import { bundledHooks } from './bundled-hooks.mjs';
import { root } from './machine.mjs';
import { plainYaml } from './plain-yaml.mjs';

const outDir = join(root, 'out', 'cli');
await build({
  root,
  configFile: false,
  logLevel: 'warn',
  plugins: [bundledHooks],
  resolve: { alias: plainYaml },
  ssr: { noExternal: true, external: ['node-pty'] },
  build: {
    ssr: 'src/main/cli/index.ts',
    outDir,
    target: 'node20',
    minify: true,
    // V8 takes compiled code only for a script, and such a script cannot use import().
    rollupOptions: {
      output: { format: 'cjs', dynamicImportInCjs: false, chunkFileNames: '[name]-[hash].cjs' },
    },
  },
});

for (const path of readdirSync(outDir).map((name) => join(outDir, name))) {
  const source = `(function (exports, require, __filename, __dirname) {${readFileSync(path, 'utf8')}\n})`;
  writeFileSync(path, source);
  setFlagsFromString('--no-lazy');
  const script = new Script(source);
  // The compiled code is valid only under the flags that it is saved with.
  setFlagsFromString('--lazy');
  writeFileSync(`${path}.v8`, script.createCachedData());
}
