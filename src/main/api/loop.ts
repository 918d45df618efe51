import { outlineLoop, previewLoop } from '../flows/verified-task';
import type { Handlers } from './base';

export const loop: Handlers<'loop'> = {
  outline: ({ home }, input) => outlineLoop(home, input),
  preview: (engine, input, { overrides }) => previewLoop(engine, { ...input, overrides }),
  linearKey: ({ linearKey }) => linearKey.place(),
  setLinearKey: ({ linearKey }, { key }) => linearKey.keep(key),
};
