import type { RunRef } from '../../core/api/desktop';
import { needsBudget } from '../../core/run/budget';
import { openMendOf } from '../../core/run/pulls/limits';
import type { PullCommand } from '../../core/run/pulls/model';
import { goOnForPulls } from '../pulls/going-on';
import { tenderOf } from '../pulls/tender';
import { recordPatiently } from '../pulls/visit';
import type { Engine } from '../runs/engine';
import type { Handlers } from './base';

/** The caller does not wait for the forge, and sees what follows in the journal. */
async function tell(engine: Engine, { project, run }: RunRef, fact: PullCommand): Promise<void> {
  await recordPatiently(engine, project, run, fact);
  void tenderOf(engine)?.look({ project, run });
}

export const pulls: Handlers<'pulls'> = {
  open: async (engine, { project, run, per, merges }, { overrides }) => {
    const wanted = { deliver: 'pr', pullPer: per, ...(merges !== undefined && { mergesPull: merges }) } as const;
    await engine.resume(project, run, { overrides: { ...overrides, ...wanted } });
  },
  look: async (engine, { project, run }) => {
    engine.runs(project).locate(run);
    await tenderOf(engine)?.look({ project, run });
  },
  merge: (engine, { pull, isAsked, ...ref }) => tell(engine, ref, { type: 'pull-merge-asked', pull, isAsked }),
  watch: (engine, { pull, isWatched, ...ref }) => tell(engine, ref, { type: 'pull-watched', pull, isWatched }),
  allowRounds: (engine, { pull, rounds, ...ref }) => tell(engine, ref, { type: 'pull-rounds-allowed', pull, rounds }),
  raiseBudget: async (engine, { project, run, runBudgetUsd }) => {
    const state = engine.runs(project).load(run);
    const hasHaltedMend = needsBudget(state) && state.pulls.some((pull) => openMendOf(state, pull));
    if (hasHaltedMend && runBudgetUsd > state.settings.runBudgetUsd)
      await goOnForPulls(engine, project, run, { runBudgetUsd });
    else await tell(engine, { project, run }, { type: 'budget-raised', runBudgetUsd });
  },
};
