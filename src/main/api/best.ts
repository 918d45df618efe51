import { compare } from '../flows/best/compare';
import { pick, pickNone, tidyGroups } from '../flows/best/pick';
import { startBest } from '../flows/best/start';
import type { Handlers } from './base';

export const best: Handlers<'best'> = {
  start: (engine, input, { overrides }) => startBest(engine, { ...input, overrides }),
  read: async (engine, { project, group }) => {
    const comparison = await compare(engine, project, group);
    tidyGroups(engine, comparison.contenders);
    return comparison;
  },
  pick: (engine, { project, run }) => pick(engine, project, run),
  pickNone: (engine, { project, group }) => pickNone(engine, project, group),
};
