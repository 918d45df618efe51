import { expect, test } from 'vitest';
import { blankTracker, isComplete, progressIn, readTracker } from './tracker';
import { dataItemsOf, reopenedTracker, undeliveredIn } from './tracker-rounds';

const LINES: [text: string, blanked?: string][] = [
  ['\uFEFF# Tracker'],
  ['- **Stage:** verify', '- **Stage:** plan'],
  ['- completed_tasks: [TASK-1]', '- completed_tasks: []'],
  ['<!-- - [ ] TASK-9: An example -->'],
  ['## Dependencies'],
  ['- TASK-2: [TASK-1]', ''],
  ['## Queue'],
  ['* [X] TASK-1: Cart', ''],
  ['- [x] Read the brief', '- [ ] Read the brief'],
  ['End with `<promise>DONE</promise>`.'],
  ['<promise>DONE</promise>', ''],
  ['## Log'],
  ['Built the cart.', ''],
];

test.each(['\n', '\r\n', '\r'])('a tracker with %j is read, and blanked down to its frame', (newline) => {
  const source = LINES.map(([text]) => text + newline).join('');
  const read = readTracker(source);
  expect([read.values.stage, read.boxes.length, isComplete(read, 'DONE')]).toEqual(['verify', 2, true]);

  const blank = blankTracker(source, 'DONE', 'plan');
  expect(blank).toBe(LINES.map(([text, blanked = text]) => blanked && blanked + newline).join(''));
  expect(isComplete(readTracker(blank), 'DONE')).toBe(false);
});

test.each([
  ['- completed_tasks: [TASK-1, TASK-2]', true, '2/2'],
  ['\uFEFF* **Completed Stories:** ["STORY-1"]\r\n- active_story: STORY-1\r\n', true, '1/1'],
  ['- completed_tasks: []', false, '0/0'],
  ['- completed_tasks: [none]', false, '0/0'],
  ['- completed_tasks: 3', false, '0/0'],
  ['<!-- - completed_tasks: [TASK-1] -->', false, '0/0'],
  ['- completed_topics: [TOPIC-1]', false, '1/1'],
  ['- completed_tasks: [TASK-1]\n- [ ] TASK-2', false, '0/1'],
  ['- completed_tasks: [TASK-1]\n- TASK-2 {agent: -, status: pending}', false, '1/2'],
  ['- completed_tasks: [TASK-1]\n- active_task: TASK-2\n- TASK-2 {status: in_progress}', false, '1/2'],
  ['- completed_stories: [STORY-1]\n- pending_stories: [STORY-2, STORY-3]', false, '1/3'],
  ['**DONE**', true, '0/0'],
  ['- status: DONE', true, '0/0'],
  ['- completion: DONE', false, '0/0'],
])('%j is complete: %s, at %s', (source, complete, count) => {
  const read = readTracker(source);
  const { completed, total } = progressIn(read);
  expect([isComplete(read, 'DONE'), `${completed}/${total}`]).toEqual([complete, count]);
});

test.each(['\n', '\r\n'])('a tracker with %j is opened for a new round, once, and keeps all else', (newline) => {
  const file = (...lines: string[]) => `\uFEFF${lines.join(newline)}${newline}`;
  const [queue, log] = [
    ['## Stories Queue', '- [x] STORY-1: Shop'],
    ['', '## Log', 'End with `<promise>DONE</promise>`.'],
  ];
  const source = file('- stage: split', ...queue, ...log, 'Split all. <promise>DONE</promise>', 'DONE');
  const opened = reopenedTracker(source, 'DONE', 'read', [{ id: 'STORY-2', title: 'Pay $& more' }]);
  expect(opened).toBe(file('- stage: read', ...queue, '- [ ] STORY-2: Pay $& more', ...log, 'Split all.'));
  expect(reopenedTracker(opened, 'DONE', 'read', [])).toBe(opened);
});

test('a story is delivered by an entry of its own under Delivered, and by no mention elsewhere', () => {
  const stories = dataItemsOf('## STORY-1: A\n## story-2: B\n<!--\n## STORY-9: An example\n-->\n## STORY-10: C\n');
  const tracker = readTracker('## DELIVERED\n- [X] STORY-1: A, which led to STORY-2\n## Log\n- [x] STORY-10 was read');
  expect(undeliveredIn(tracker, stories).map(({ id }) => id)).toEqual(['STORY-2', 'STORY-10']);
  expect(undeliveredIn(readTracker('## Log'), stories)).toEqual([]);
});
