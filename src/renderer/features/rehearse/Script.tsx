import type { ReactNode } from 'react';
import type { Flow } from '../../../core/flow/flow';
import { runsStages } from '../../../core/flow/source';
import { FATES, type Fate, failureWords, fateOf, pitfallOf } from '../../../core/run/rehearsal';
import { optionsOf } from '../../ui/Field';
import type { Rehearsal } from './useRehearsal';

const FATE_WORDS: Record<Fate, string> = { pass: 'Passes', 'fail-once': 'Fails once', fail: 'Always fails' };

/** What each stage is to do. */
export function Script({ flow, rehearsal }: { flow: Flow; rehearsal: Rehearsal }): ReactNode {
  const { directions, direct, isStarting } = rehearsal;
  return (
    <section className="script card stack" aria-label="Script">
      {flow.loops.map((loop) => (
        <fieldset key={loop.key} disabled={isStarting}>
          <legend className="caption truncate">{loop.name}</legend>
          {loop.stages.map((stage) => {
            const place = { loop: loop.key, stage: stage.name };
            const fate = fateOf(directions, place);
            const canFail = pitfallOf(stage) !== undefined;
            return (
              <div key={stage.name} className="script-stage" data-tone={fate === 'pass' ? 'neutral' : 'bad'}>
                <label className="row">
                  <span className="grow truncate">{runsStages(loop) ? stage.name : 'each try'}</span>
                  <select
                    className="input"
                    value={fate}
                    disabled={!canFail}
                    onChange={({ target }) => direct({ ...place, fate: target.value as Fate })}
                  >
                    {optionsOf(FATES.map((each) => [each, FATE_WORDS[each]]))}
                  </select>
                </label>
                {(fate !== 'pass' || !canFail) && <p>{failureWords(flow.loops, loop, stage)}</p>}
              </div>
            );
          })}
        </fieldset>
      ))}
    </section>
  );
}
