import { describe, expect, test } from 'vitest';
import { type Draft, type Edit, newDraft } from './draft';
import { applyEdit } from './edit';
import { inspect } from './inspect';

const edited = (draft: Draft, ...edits: Edit[]) => edits.reduce(applyEdit, draft);
const written = (text: string) => edited(newDraft('p'), { kind: 'yaml', text });
const withLoops = (...names: string[]) =>
  edited(newDraft('p'), ...names.map((name): Edit => ({ kind: 'add-loop', name })));
const link = (from: string, to: string): Edit => ({ kind: 'link', from: `${from}-loop`, to: `${to}-loop` });
const line = () => edited(withLoops('A', 'B', 'C'), link('a', 'b'), link('b', 'c'));

/** Each loop as `folder < whom it waits for > who gets its tasks`. */
const graph = (draft: Draft) =>
  inspect(draft).outline.flow.loops.map(({ promptFile, fedBy, forward, stages }) => {
    const receivers = [forward, ...stages.map(({ produces }) => produces?.loop)].filter(Boolean);
    return `${promptFile.split('/')[0]}<${fedBy}>${receivers}`.replaceAll('-loop', '');
  });

describe('links', () => {
  test.each<[string, Edit[], string[]]>([
    ['a line', [], ['00-a<>b', '01-b<a>c', '02-c<b>']],
    ['a branch', [{ kind: 'add-loop', name: 'D', after: 'a-loop' }], ['00-a<>b,d', '01-d<a>', '02-b<a>c', '03-c<b>']],
    ['a way back', [link('c', 'a')], ['00-a<>b', '01-b<a>c', '02-c<b>a']],
    [
      'a new first loop',
      [{ kind: 'add-loop', name: 'D' }, link('d', 'a')],
      ['00-d<>a', '01-a<d>b', '02-b<a>c', '03-c<b>'],
    ],
    [
      'an insertion',
      [{ kind: 'insert-loop', name: 'D', from: 'a-loop', to: 'b-loop' }],
      ['00-a<>d', '01-d<a>b', '02-b<d>c', '03-c<b>'],
    ],
    ['a deletion', [{ kind: 'delete', loop: 'b-loop' }], ['00-a<>c', '01-c<a>']],
    ['a move', [{ kind: 'move', loop: 'c-loop', index: 0 }], ['00-c<>a', '01-a<c>b', '02-b<a>']],
    [
      'a new name',
      [{ kind: 'rename', loop: 'b-loop', name: 'Be Bold' }],
      ['00-a<>be-bold', '01-be-bold<a>c', '02-c<be-bold>'],
    ],
  ])('%s carries items, and has no problem', (_, edits, expected) => {
    const draft = edited(line(), ...edits);
    expect(graph(draft)).toEqual(expected);
    expect(inspect(draft).problems).toEqual([]);
    expect(inspect(draft).outline.flow.loops[0].input).toBeTruthy();
  });

  test('the last link can go, and the loop that it fed says what it lacks', () => {
    const draft = edited(withLoops('A', 'B'), link('a', 'b'), { kind: 'unlink', from: 'a-loop', to: 'b-loop' });
    expect(graph(draft)).toEqual(['00-a<>', '01-b<>']);
    expect(inspect(draft).problems).toMatchObject([{ loop: 'b-loop', field: 'items', severity: 'warning' }]);
  });
});

const COMMENTED = `name: 'p'  # ours
x-owner: {team: "a"}
loops:
  # Builds
  a:
    prompt: a/prompt.md
    items: once
    stages:
      # First
      - name: one   # keep
        role: 'dev'

      # Second
      - name: two
        prompt: >-
          Folded
          text
        on_fail: one # back
  b: {prompt: b/prompt.md, items: once, stages: [x,  {name: y, on_fail: x}]}
  c:
      prompt: c/prompt.md
      items: once
      stages: [z]
`;
const FIRST = "      # First\n      - name: one   # keep\n        role: 'dev'\n";
const SECOND =
  '      # Second\n      - name: two\n        prompt: >-\n          Folded\n          text\n        on_fail: one # back\n';

test.each<[Edit, ...[string, string][]]>([
  [{ kind: 'rename', name: 'q' }, ["'p'", "'q'"]],
  [{ kind: 'rename', loop: 'a', stage: 'one', name: 'uno' }, ['one   #', 'uno   #'], ['one # back', 'uno # back']],
  [{ kind: 'rename', loop: 'b', stage: 'x', name: 'a, b' }, ['[x,', '["a, b",'], ['on_fail: x', 'on_fail: "a, b"']],
  [{ kind: 'set', loop: 'a', stage: 'one', key: 'role', value: "it's" }, ["'dev'", "'it''s'"]],
  [{ kind: 'set', loop: 'a', stage: 'two', key: 'on_fail' }, ['on_fail: one # back', '# back']],
  [{ kind: 'set', loop: 'b', stage: 'x', key: 'commit', value: true }, ['[x,', '[{ name: x, commit: true },']],
  [
    { kind: 'prompt', loop: 'a', stage: 'two', text: 'A\n\nB\n' },
    ['>-\n          Folded\n          text', '|\n          A\n\n          B'],
  ],
  [{ kind: 'move', loop: 'a', stage: 'two', index: 0 }, [`${FIRST}\n${SECOND}`, `${SECOND}\n${FIRST}`]],
  [{ kind: 'delete', loop: 'a', stage: 'two' }, [`\n${SECOND}`, '']],
  [{ kind: 'duplicate', loop: 'a', stage: 'one' }, [FIRST, `${FIRST}\n${FIRST.replace('one', 'one-2')}`]],
  [
    { kind: 'move', loop: 'a', stage: 'one', into: 'c' },
    [`${FIRST}\n`, ''],
    ['on_fail: one # back', '# back'],
    [' [z]\n', `\n        - z\n${FIRST.replace(/^ /gm, '   ')}`],
  ],
])('%j changes only what it has to', (edit, ...changes) => {
  const expected = changes.reduce((text, [from, to]) => text.replace(from, to), COMMENTED);
  for (const saved of [(text: string) => text, (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n').trimEnd()}`])
    expect(applyEdit(written(saved(COMMENTED)), edit).yaml).toBe(saved(expected));
});

test('a loop keeps its prompt while its key is retyped, and while it is cut from the text', () => {
  const draft = edited(line(), { kind: 'prompt', loop: 'c-loop', text: 'Mine' });
  const texts = ['loops: [', draft.yaml.split('  c-loop:')[0], draft.yaml.replace('  c-loop:', '  sea:')];
  const retyped = edited(draft, ...texts.map((text): Edit => ({ kind: 'yaml', text })));
  expect(inspect(retyped).outline.flow.loops[2]).toMatchObject({ key: 'sea', prompt: 'Mine' });
});

test.each([
  ['[{name: s, next: s}]', { severity: 'error', stage: 's', field: 'next' }, 'no stage that finishes'],
  ['[{name: s, next: s}, t]', { stage: 's', field: 'next' }, 'no way to finish'],
  ['[{name: s, on_fail: u}, {name: t, next: s}, u]', { stage: 't', field: 'next' }, 'circle'],
  ['[{name: s, next: end}, t]', { stage: 't' }, 'no route leads'],
  ['[{name: s, on_fail: gone}]', { severity: 'error', stage: 's', field: 'on_fail' }, '"gone"'],
  ['[{name: s, max_visits: 0}]', { severity: 'error', stage: 's', field: 'max_visits' }, 'at least 1'],
  ['[{name: s, produces: true}]', { severity: 'error', stage: 's', field: 'produces' }, 'Connect'],
  [`[{name: s, retry_prompt: "\${{ X }} {{a}}\\n{{last failure}}"}]`, { promptLine: 2 }, 'mean {{LAST_FAILURE}}'],
  ['[{name: s, prompt: "{{BUDGET_LEFT}}"}]', { severity: 'warning', field: 'prompt' }, 'not a variable'],
  ['[]', { severity: 'error', field: 'stages' }, 'no stages'],
])('the stages %s are drawn, with their problem in its place', (stages, place, words) => {
  const draft = written(`name: p\nloops:\n  a:\n    prompt: p.md\n    items: once\n    stages: ${stages}\n`);
  const { outline, problems } = inspect(edited(draft, { kind: 'prompt', loop: 'a', text: 'Work.' }));
  expect(problems).toMatchObject([{ loop: 'a', line: 6, message: expect.stringContaining(words), ...place }]);
  expect(outline.flow.loops).toHaveLength(1);
});

test.each(['', '- a', 'a: &a [*a]', 'name: [', 'loops: 3', 'loops: {a: 3, b: {stages: [3, {}, null], feeds: {}}}'])(
  '%j is an error, and no crash',
  (text) => expect(inspect(written(text)).problems[0]).toMatchObject({ severity: 'error', line: 1 }),
);
