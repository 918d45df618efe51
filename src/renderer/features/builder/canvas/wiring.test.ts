import fc from 'fast-check';
import { expect, test } from 'vitest';
import { newDraft } from '../../../../core/builder/draft';
import { inspect } from '../../../../core/builder/inspect';
import { LOOP_PIECES } from '../pieces';
import { adding, changingSource, deleting, moving, rewire } from './wiring';

const loops = LOOP_PIECES.map((piece) => piece.loop);
const pipelineOf = (draft) => inspect(draft).outline;
const keysOf = (draft) => pipelineOf(draft).flow.loops.map(({ key }) => key);
const gapAt = (keys, at) => ({ from: keys[at - 1], to: keys[at] });
const add = (draft, loop, at) => rewire(draft, adding(pipelineOf(draft), loop, gapAt(keysOf(draft), at)));

test('however the ready-made loops are added, moved and deleted, they make one line without a problem', () => {
  const acts = fc.array(fc.tuple(fc.constantFrom('add', 'add', 'move', 'delete'), fc.nat(), fc.nat()), {
    minLength: 4,
    maxLength: 9,
  });
  fc.assert(
    fc.property(acts, (all) => {
      let draft = newDraft('line');
      for (const [act, which, where] of all) {
        const keys = keysOf(draft);
        const key = keys[which % keys.length];
        const others = keys.filter((each) => each !== key);
        if (act === 'add' || keys.length < 2)
          draft = add(draft, loops[which % loops.length], where % (keys.length + 1));
        else if (act === 'delete') draft = rewire(draft, deleting(pipelineOf(draft), key));
        else {
          draft = rewire(draft, moving(pipelineOf(draft), key, gapAt(others, where % keys.length)));
          expect(keysOf(draft)).toEqual(others.toSpliced(where % keys.length, 0, key));
        }

        const { outline, problems } = inspect(draft);
        expect(problems).toEqual([]);
        for (const [at, loop] of outline.flow.loops.entries()) {
          const [previous, next] = [outline.flow.loops[at - 1], outline.flow.loops[at + 1]];
          expect(loop.fedBy).toEqual(previous ? [previous.key] : []);
          expect([undefined, next?.key]).toContain(loop.forward);
          if (!loop.key.startsWith('plan')) continue;
          expect(loop.stages[1].produces).toMatchObject(next?.taskFile ? { loop: next.key } : { file: 'plan.md' });
        }
      }
    }),
    { seed: 1, numRuns: 30 },
  );
});

test('a loop that stops taking tasks still waits, and takes them again as a list', () => {
  const planned = add(add(newDraft('two'), loops[0], 0), loops[1], 1);
  for (const source of ['once', 'classic']) {
    const changed = rewire(planned, changingSource(pipelineOf(planned), 'build-loop', source));
    expect(inspect(changed).problems).toEqual([]);
    expect(pipelineOf(changed).flow.loops[1]).toMatchObject({ fedBy: ['plan-loop'], taskFile: undefined });
    const back = rewire(changed, changingSource(pipelineOf(changed), 'build-loop', 'list'));
    expect(pipelineOf(back).flow.loops[0].stages[1].produces.loop).toBe('build-loop');
  }
});
