import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build } from 'vite';

/**
 * One CommonJS file that needs only Node, in a syntax that an old Node can still parse.
 * @param {string} entry
 * @returns {Promise<string>}
 */
async function bundle(entry) {
  const result = await build({
    configFile: false,
    logLevel: 'warn',
    build: {
      ssr: entry,
      write: false,
      target: 'node14',
      minify: true,
      rollupOptions: { output: { format: 'cjs' } },
    },
  });
  if (!('output' in result) || result.output.length > 1) throw new Error(`${entry} did not bundle into one file.`);
  return result.output[0].code;
}

/**
 * Gives `hook-texts.ts` the code that runs inside a project's own processes, which cannot read the app's archive.
 * @type {import('vite').Plugin}
 */
export const bundledHooks = {
  name: 'bundled-hooks',
  transform: {
    filter: { id: /runners\/hook-texts\.ts$/ },
    async handler(code, id) {
      const runners = dirname(id);
      const texts = {
        'preload.cjs': await bundle(join(runners, 'node', 'preload.ts')),
        'vitest-loader.cjs': await bundle(join(runners, 'node', 'vitest-loader.ts')),
        'wrapper.cjs': await bundle(join(runners, 'shim', 'wrapper.ts')),
        'sitecustomize.py': readFileSync(join(runners, 'python', 'sitecustomize.py'), 'utf8'),
        'pytest_results.py': readFileSync(join(runners, 'python', 'pytest_results.py'), 'utf8'),
      };
      return { code: `${code}\nconst BUNDLED_HOOKS = ${JSON.stringify(texts)};`, map: null };
    },
  },
};
