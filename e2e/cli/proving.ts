import { run } from '../support/cli';
import type { World } from '../support/world';
import { loop } from './delivery';
import { makeWorld } from './fixtures';

export const nodeTest = (name: string, claim: string) => `test('${name}', () => {\n  assert.equal(${claim});\n});\n`;
export const PREAMBLE =
  "const { test } = require('node:test');\nconst assert = require('node:assert');\nconst sum = require('../sum');\n";

export const WHOLE_SUM = 'exports.add = (a, b) => a + b;\nexports.double = (a) => a * 2;\n';
export const MEND = "sed -i 's/a - b/a + b/' sum.js";

/** A `node --test` project in which "adds" fails and "doubles" passes. Its check counts its runs in the note `checks`. */
export const sumWorld = (files: Record<string, string> = {}) =>
  makeWorld({
    'sum.js': WHOLE_SUM.replace('a + b', 'a - b'),
    'test/sum.test.js': PREAMBLE + nodeTest('adds', 'sum.add(2, 3), 5') + nodeTest('doubles', 'sum.double(21), 42'),
    ...files,
  });

export const CHECK = ['--verify-command', 'echo >> "$NOTES/checks"; node --test'];
export const checksRun = (world: World) => world.note('checks').length;

export async function json(world: World, args: string[]) {
  const { code, stdout, stderr } = await run(world, [...args, '--json']);
  const outcome = JSON.parse(stdout || '{}');
  return { code, stderr, ...outcome, task: outcome.tasks?.[0], proof: outcome.tasks?.[0]?.proof };
}

export const attempt = (world: World, script: string, ...flags: string[]) =>
  json(world, loop(world, script, ...CHECK, ...flags));
export const resume = (world: World, ...flags: string[]) => json(world, ['resume', ...flags]);
