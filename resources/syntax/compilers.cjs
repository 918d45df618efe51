// The parsers among a project's own packages. The current folder is the repository's root.
const { spawnSync } = require('node:child_process');
const { existsSync, realpathSync } = require('node:fs');
const { createRequire } = require('node:module');
const { dirname, join, resolve } = require('node:path');

/** Under pnpm, a parser is within reach only of the package that asked for it. */
const HOSTS = {
  typescript: [],
  esbuild: ['vite', 'tsx', 'tsup'],
  '@babel/parser': ['@babel/core'],
};
const PARSERS = { typescript: byTypeScript, esbuild: byEsbuild, '@babel/parser': byBabel };
const isTypeScript = (file) => /\.[cm]?tsx?$/.test(file);
const isDeclaration = (file) => /\.d(\.\w+)?\.[cm]?ts$/.test(file);
const mayHoldJsx = (file) => !/\.[cm]?ts$/.test(file);

/** Node itself would go on looking above the repository. */
function folderOf(name, file) {
  for (let folder = dirname(file); ; folder = dirname(folder)) {
    const place = resolve(folder, 'node_modules', name);
    if (existsSync(join(place, 'package.json'))) return realpathSync(place);
    if (folder === '.') return undefined;
  }
}

function load(name, file) {
  for (const host of [name, ...HOSTS[name]]) {
    try {
      const folder = folderOf(host, file);
      if (folder) return host === name ? require(folder) : createRequire(join(folder, 'package.json'))(name);
    } catch {
      // It is broken, or the host does without it.
    }
  }
}

/** Each parser below answers with a fault, with `false` for none, or with nothing if it cannot tell. */
function compilerFaults(file, text) {
  const faults = [];
  for (const [name, parse] of Object.entries(PARSERS)) {
    const parser = load(name, file);
    const fault = parser && parse(parser, file, text);
    if (fault !== undefined) faults.push(fault);
    if (fault === false) break;
  }
  return faults;
}

function byTypeScript(ts, file, text) {
  if (!ts.createSourceFile) return undefined;
  const source = ts.createSourceFile(file, text, ts.ScriptTarget.Latest);
  const [first] = source.parseDiagnostics ?? [];
  if (!first) return false;
  const line = source.getLineAndCharacterOfPosition(first.start).line + 1;
  return { line, cause: ts.flattenDiagnosticMessageText(first.messageText, ' ') };
}

function byEsbuild(esbuild, file, text) {
  if (isDeclaration(file)) return undefined;
  const loader = (isTypeScript(file) ? 'ts' : 'js') + (mayHoldJsx(file) ? 'x' : '');
  const faults = [false, true].map((experimentalDecorators) => {
    try {
      const tsconfigRaw = { compilerOptions: { experimentalDecorators } };
      esbuild.transformSync(text, { loader, tsconfigRaw, logLevel: 'silent' });
      return false;
    } catch ({ errors: [first] = [] }) {
      return first?.location ? { line: first.location.line, cause: first.text } : undefined;
    }
  });
  return faults[0] && faults[1];
}

function byBabel(babel, file, text) {
  const types = isTypeScript(file) ? ['typescript', { dts: isDeclaration(file) }] : ['flow', { all: true }];
  const plugins = [types, 'decorators-legacy', ...(mayHoldJsx(file) ? ['jsx'] : [])];
  try {
    // With recovery, it throws only where it cannot go on.
    babel.parse(text, { sourceType: 'unambiguous', errorRecovery: true, allowAwaitOutsideFunction: true, plugins });
    return false;
  } catch (error) {
    // The project's configuration may well switch that plug-in on.
    if (error.missingPlugin) return false;
    return error.loc && { line: error.loc.line, cause: error.message.replace(/ \(\d+:\d+\)$/, '') };
  }
}

/** From version 7 on, TypeScript is a program with no parser to load. */
function nativeFaults(files) {
  const options = '--ignoreConfig --noEmit --noCheck --noResolve --noLib --jsx preserve --pretty false'.split(' ');
  const homes = files.map((file) => isTypeScript(file) && folderOf('typescript', file));
  return [...new Set(homes.filter(Boolean))].flatMap((home) => {
    const own = files.filter((_, at) => homes[at] === home);
    const { stdout } = spawnSync(process.execPath, [join(home, 'bin', 'tsc'), ...options, ...own]);
    const errors = String(stdout).matchAll(/^(.+)\((\d+),\d+\): error TS1\d+: (.*)/gm);
    return [...errors].map(([, file, line, cause]) => ({ file, line: Number(line), cause }));
  });
}

module.exports = { compilerFaults, nativeFaults };
