import { expect, test } from 'vitest';
import type { Draft, Edit } from './draft';
import { applyEdit } from './edit';
import { inspect } from './inspect';
import { pointOf } from './positions';

const yaml = `name: mine # Ours
loops:
  # The first
  a-loop:
    order: 0
    prompt: 00-a-loop/prompt.md # Read this
    items: once
    # Its stages
    stages:
      - { name: work, prompt: Work. }
`;
const draft: Draft = {
  kind: 'template',
  name: 'mine',
  yaml,
  loops: { 'a-loop': { prompt: 'Do it.', promptFile: '00-a-loop/prompt.md' } },
};
const after = (...edits: Edit[]) => edits.reduce(applyEdit, draft);
const put: Edit = { kind: 'position', points: { 'a-loop': { x: 10.2, y: -5 } } };

test('a position is one line, which a copy does not take, and which goes without a trace', () => {
  expect(after(put).yaml.replace('    position: [10, -5]\n', '')).toBe(yaml);
  expect(after(put, { kind: 'position', points: { 'a-loop': null } }).yaml).toBe(yaml);
  const { loops } = inspect(after(put, { kind: 'duplicate', loop: 'a-loop' })).outline;
  expect(Object.values(loops).map(({ values }) => pointOf(values))).toEqual([{ x: 10, y: -5 }, undefined]);
});

test.for(['left', [1], [1, '2'], [1e30, 0], [Number.NaN, 0], { x: 1 }])('%j is no position', (position) => {
  expect(pointOf({ position })).toBeUndefined();
});

test.each([undefined, 'work'])('an emptied prompt is flagged where it is: stage %s', (stage) => {
  expect(inspect(draft).problems).toEqual([]);
  for (const text of ['', ' \n'])
    expect(inspect(after({ kind: 'prompt', loop: 'a-loop', stage, text })).problems).toEqual([
      expect.objectContaining({
        loop: 'a-loop',
        ...(stage && { stage }),
        message: expect.stringContaining('is empty'),
      }),
    ]);
});
