import { join } from 'node:path';
import { type Folder, tableOf } from '../../workspace/setup/folder';
import { argumentFor, printedFaults, SCRIPTS, type Toolchain } from './toolchain';
import type { Fault, Source } from './types';

/**
 * Node judges the first three. `compiled` may hold more than Node knows, and `typed` does, so the project's own
 * compilers judge those.
 */
type Kind = 'module' | 'commonjs' | 'either' | 'compiled' | 'typed';

const COMPILES =
  /babel|swc|^(react|preact|solid-js|inferno|mithril|vue|svelte|next|expo|gatsby|astro|typescript|tsx|esbuild|vite|vitest|webpack|rollup|parcel|sucrase|ember-source|meteor-node-stubs|bun-types|@types\/bun|@docusaurus\/core)(-|$)/;
const COMPILER_FILES = ['.babelrc', 'babel.config.js', 'babel.config.json', 'bun.lock', 'bun.lockb', 'deno.json'];
const JSX = /<\/[\w.]*>|\/>/;

export async function parseJavaScript(sources: Source[], toolchain: Toolchain): Promise<Fault[]> {
  const files = sources.filter((source) => !isFlow(source)).map((source) => `${kindOf(source)}:${argumentFor(source)}`);
  const args = ['--experimental-vm-modules', '--no-warnings', join(SCRIPTS, 'parse.cjs')];
  return printedFaults(await toolchain.runOn('node', args, files));
}

/** Only Flow's own parser knows all of its syntax. */
function isFlow({ path, text, folder }: Source): boolean {
  return (
    !/\.[cm]?tsx?$/.test(path) && (/@(no)?flow\b/.test(text) || folder.lineage.some((each) => each.has('.flowconfig')))
  );
}

function kindOf({ path, text, folder }: Source): Kind {
  if (/\.([cm]?ts|[jt]sx)$/.test(path)) return 'typed';
  const packages = folder.lineage.filter((each) => each.has('package.json'));
  const isCompiled = folder.lineage.some(compiles);
  if (/\.[cm]js$/.test(path) && !(isCompiled && (JSX.test(text) || /^\s*@\w/m.test(text))))
    return path.endsWith('.mjs') ? 'module' : 'commonjs';
  // With no manifest, nothing says what reads the file: a page may compile its own JSX.
  if (isCompiled || (packages.length === 0 && JSX.test(text))) return 'compiled';
  // A browser takes `import` whatever the manifest says.
  return packages[0]?.json('package.json').type === 'module' ? 'module' : 'either';
}

function compiles(folder: Folder): boolean {
  const manifest = folder.json('package.json');
  const names = ['dependencies', 'devDependencies', 'peerDependencies'].flatMap((field) =>
    Object.keys(tableOf(manifest, field)),
  );
  return folder.has(...COMPILER_FILES) || 'babel' in manifest || names.some((name) => COMPILES.test(name));
}
