import { saveOrder } from '../engine/together/agent-queue';
import { saveLimits } from '../engine/together/limits';
import { readBoard, watchBoard } from '../runs/board';
import { api, streamed } from './base';

export const board = {
  read: api.board.read.handler(({ context }) => readBoard(context.engine.home)),
  watch: api.board.watch.handler(({ context, signal }) => streamed(watchBoard(context.engine.home, signal), signal)),
  reorder: api.board.reorder.handler(({ context, input }) => saveOrder(context.engine.home, input.runs)),
  configure: api.board.configure.handler(({ context, input }) => saveLimits(context.engine.home, input)),
};
