#!/usr/bin/env node
// Compiling took a third of the time until the first agent started, so the build does it. V8 passes over compiled code
// from another version of Node. An `import` of Node's own modules would load all that they offer.
const { readFileSync } = process.getBuiltinModule('node:fs');
const { createRequire } = process.getBuiltinModule('node:module');
const { join } = process.getBuiltinModule('node:path');
const { Script } = process.getBuiltinModule('node:vm');

const folder = join(import.meta.dirname, '..', 'cli');
const loadOther = createRequire(import.meta.url);
const parts = new Map<string, object>();

function load(name: string): unknown {
  if (!name.startsWith('./')) return loadOther(name);
  if (!parts.has(name)) {
    const [filename, exported] = [join(folder, name), {}];
    parts.set(name, exported);
    const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData: readFileSync(`${filename}.v8`) });
    script.runInThisContext()(exported, load, filename, folder);
  }
  return parts.get(name);
}

load('./index.cjs');
