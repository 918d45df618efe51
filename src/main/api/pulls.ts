import { recordPull } from '../runs/pulls';
import type { Handlers } from './base';

export const pulls: Handlers<'pulls'> = {
  open: async (engine, { project, run, per, merges }, { overrides }) => {
    const wanted = { deliver: 'pr', pullPer: per, ...(merges !== undefined && { mergesPull: merges }) } as const;
    await engine.resume(project, run, { overrides: { ...overrides, ...wanted } });
  },
  look: () => undefined,
  merge: async (engine, { project, run, pull, isAsked }) => {
    await recordPull(engine, project, run, { type: 'pull-merge-asked', pull, isAsked });
  },
  watch: async (engine, { project, run, pull, isWatched }) => {
    await recordPull(engine, project, run, { type: 'pull-watched', pull, isWatched });
  },
  allowRounds: async (engine, { project, run, pull, rounds }) => {
    await recordPull(engine, project, run, { type: 'pull-rounds-allowed', pull, rounds });
  },
  raiseBudget: async (engine, { project, run, runBudgetUsd }) => {
    await recordPull(engine, project, run, { type: 'budget-raised', runBudgetUsd });
  },
};
