import { saveOrder } from '../engine/together/agent-queue';
import { saveLimits } from '../engine/together/limits';
import { readBoard, watchBoard } from '../runs/board';
import type { Handlers } from './base';

export const board: Handlers<'board'> = {
  read: ({ home }) => readBoard(home),
  watch: ({ home }, _, { signal }) => watchBoard(home, signal),
  reorder: ({ home }, { runs }) => saveOrder(home, runs),
  configure: ({ home }, limits) => saveLimits(home, limits),
};
