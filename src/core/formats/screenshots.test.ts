import { expect, test } from 'vitest';
import { screenshotsIn, withoutScreenshots, withScreenshots } from './screenshots';
import { editTasks, readTasks } from './tasks';

const NAMES = ['0123456789abcdef.png', 'fedcba9876543210.webp'];

test.each(['', '\n', 'Fix it', 'Fix it ', 'Fix it\n', 'Fix it\n\n\n'])('%j comes back as it was typed', (words) => {
  const text = withScreenshots(words, NAMES);
  expect([withoutScreenshots(text), screenshotsIn(text)]).toEqual([words, NAMES]);
});

test.each([
  ['tasks.md', '- [ ] 1: Cart\n'],
  ['tasks.md', '## TASK-1: Cart\n'],
  ['tasks.yaml', 'tasks:\n  - id: 1\n    title: Cart\n'],
  ['tasks.json', '[{ "id": 1, "title": "Cart" }]'],
])('a task of %s carries screenshots: %j', (name, source) => {
  for (const words of ['', 'Like this.']) {
    const [{ id }] = readTasks(name, source).tasks;
    const text = withScreenshots(words, NAMES);
    const { tasks, warnings } = readTasks(name, editTasks(name, source, { kind: 'change', id, text }));
    expect([tasks.map((task) => [task.text, task.file]), warnings]).toEqual([[[text, undefined]], []]);
  }
});
