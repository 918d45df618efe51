// Usage: node --experimental-vm-modules parse.cjs [KIND:FILE]...
// Prints a line of JSON for each file that does not parse. Nothing in the files is run.
const { spawnSync } = require('node:child_process');
const { readFileSync } = require('node:fs');
const vm = require('node:vm');
const { compilerFaults, nativeFaults } = require('./compilers.cjs');

const WRAPPER = ['exports', 'require', 'module', '__filename', '__dirname'];

function asScript(text) {
  try {
    vm.compileFunction(text.replace(/^#!/, '//'), WRAPPER, { filename: 'file' });
  } catch (error) {
    if (error.name === 'SyntaxError') return faultIn(error.stack);
  }
}

function asModule(text) {
  try {
    new vm.SourceTextModule(text);
  } catch (error) {
    if (error.name !== 'SyntaxError') return undefined;
    // This error has no line. Node prints one when it is asked to check the text.
    return faultIn(spawnSync(process.execPath, ['--input-type=module', '--check'], { input: text }).stderr.toString());
  }
}

function faultIn(report) {
  const [line, cause] = [/^(?:file|\[stdin\]):(\d+)/m, /^SyntaxError: (.*)/m].map((part) => part.exec(report)?.[1]);
  return cause && { line: Number(line ?? 1), cause };
}

/** Where a file may be either, the reading that got further is the one that was meant. */
function asNodeTakesIt(kind, text) {
  if (kind === 'module') return asModule(text);
  const script = asScript(text);
  if (!script || kind === 'commonjs') return script;
  const module = asModule(text);
  return module && (module.line >= script.line ? module : script);
}

const unparsed = [];
for (const argument of process.argv.slice(2)) {
  const [, kind, file] = /^(\w+):(.*)$/s.exec(argument);
  const text = readFileSync(file, 'utf8').replace(/^\uFEFF/, '');
  let fault = kind === 'typed' || asNodeTakesIt(kind, text);
  if (fault && (kind === 'typed' || kind === 'compiled')) {
    const faults = compilerFaults(file, text);
    if (faults.length === 0 && kind === 'typed') unparsed.push(file);
    fault = faults.every(Boolean) && faults[0];
  }
  if (fault) console.log(JSON.stringify({ file, ...fault }));
}
for (const fault of nativeFaults(unparsed)) console.log(JSON.stringify(fault));
