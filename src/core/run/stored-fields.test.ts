import { expect, test } from 'vitest';
import { resolveFlow } from '../flow/resolve';
import { flowFileSchema } from '../flow/schema';
import { judgeAll } from './judge';
import { rulingBetween, withRuling } from './ruling';
import { withTask } from './state';

const file = { name: 'f', loops: { l: { order: 0, prompt: 'p', items: 'once', stages: ['work'] } } };
const flow = resolveFlow(flowFileSchema.parse(file), { readPrompt: () => '' });
const { state } = judgeAll(
  [
    { type: 'run-started', spec: { flow }, settings: {} },
    { type: 'items-listed', loop: 'l', items: [{ id: 'a', title: '', text: '', needs: [] }], removed: [] },
  ],
  0,
);
const having = (fields) => withTask(state, { ...state.tasks[0], ...fields });

/** The change is written as this amendment, and the amendment is read as that change. */
function expectStored(before, after, amendment) {
  const ruling = { items: { 'l/a': amendment } };
  expect(JSON.parse(JSON.stringify(rulingBetween(before, after)))).toEqual(ruling);
  expect(withRuling(before, ruling).tasks).toEqual(after.tasks);
}

test('the journal holds no value for what is empty or false', () => {
  const set = {
    remarks: ['Mind the gap'],
    blocks: [{ tried: { kind: 'host', what: 'example.com' } }],
    failures: [{ stamp: 's', tests: [] }],
    flaky: ['adds'],
    refusals: ['hook'],
    returns: { work: 1 },
    isTicked: true,
  };
  expectStored(state, having(set), { set });
  expectStored(having(set), state, { set: Object.fromEntries(Object.keys(set).map((name) => [name, null])) });
  expectStored(having({ flaky: ['a'] }), having({ flaky: ['a', 'b'] }), { lists: { flaky: { keep: 1, add: ['b'] } } });
  expect(rulingBetween(state, having({ blocks: [] }))).toBeUndefined();
});

test.each([
  ['repeatedFailure', 'rut', { signature: 's', count: 2 }],
  ['passedByChance', 'isLucky', true],
  ['wasToldOfDoubts', 'wasTold', true],
  ['isBeingTakenOver', 'isWanted', true],
  ['foundNoTask', 'parked', true],
  ['trackerDigest', 'sawTasks', 'digest'],
  ['workLeft', 'sawWork', ['STORY-1']],
  ['roundWork', 'roundFor', ['STORY-2']],
  ['pendingResult', 'unguarded', { status: 'done' }],
  ['cannotBeShelved', 'stuck', true],
  ['remarksHeard', 'heard', 1],
  ['lastFailure', 'lastAttempt', 'It crashed'],
  ['owesTry', 'owesTurn', true],
  ['guardSnapshot', 'baseline', 'tree'],
])('%s is in the journal as %s', (field, name, value) => {
  expectStored(state, having({ [field]: value }), { set: { [name]: value } });
  expectStored(having({ [field]: value }), state, { set: { [name]: null } });
});

test('tries and retries are in the journal as visits and attempts', () => {
  expectStored(state, having({ tries: { work: 2 }, retries: 1 }), { set: { visits: { work: 2 }, attempts: 1 } });
});

test('a list grows under its stored name', () => {
  const [before, after] = [having({ workLeft: ['a'] }), having({ workLeft: ['a', 'b'] })];
  expectStored(before, after, { lists: { sawWork: { keep: 1, add: ['b'] } } });
});
