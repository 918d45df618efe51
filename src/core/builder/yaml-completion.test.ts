import { expect, test } from 'vitest';
import { completionsAt } from './yaml-completion';

const HEAD = 'name: x\nloops:\n  a-loop:\n    prompt: a.md\n    stages:\n      - name: build\n';
const outline = { loops: { 'a-loop': { stages: [{ name: 'build' }] }, 'b-loop': { stages: [] } } };
const offered = (text: string) =>
  completionsAt(text.replace('|', ''), text.indexOf('|'), outline).map((each) => each.text);

test.each([
  ['        max|\n        check: all\n', 'max_visits: ', 'check: '],
  ['        on_|limit: ask\n', 'on_limit', 'name'],
  ['      - { name: b, | }\n', 'on_fail: ', 'name: '],
  ['      - |\n', 'name: ', 'loops: '],
  ['        check:\n          |\n', 'expect: ', 'role: '],
  ['    |\n', 'tracker: ', 'prompt: '],
  ['|', 'max_rounds: ', 'name: '],
  ['        on_fail: |\n', 'build', 'end'],
  ['        on_limit: a|\n', 'ask', 'true'],
  ['        approve: |\n', 'true', 'build'],
  ['      - { name: b, check: | }\n', 'tests', 'run: '],
  ['    feeds: [a-loop, b-|]\n', 'b-loop', 'build'],
  ['views:\n  - |\n', 'trackers', 'name: '],
])('%j offers %s and not %s', (tail, wanted, unwanted) => {
  for (const text of [HEAD + tail, (HEAD + tail).replaceAll('\n', '\r\n')]) {
    expect(offered(text)).toContain(wanted);
    expect(offered(text)).not.toContain(unwanted);
  }
});

test.each([
  '        prompt: >\n          ro|\n',
  '        prompt: Do it, ro|\n',
  '    # note: |\n',
  '    mine:\n      next: |\n',
])('nothing is offered in %j', (tail) => expect(offered(HEAD + tail)).toEqual([]));
