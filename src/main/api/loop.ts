import { outlineLoop, previewLoop } from '../flows/verified-task';
import { api, inProject } from './base';

export const loop = api.loop.router({
  outline: api.loop.outline.handler(inProject(({ home }, input) => outlineLoop(home, input))),
  preview: api.loop.preview.handler(
    inProject((engine, input, { overrides }) => previewLoop(engine, { ...input, overrides })),
  ),
  linearKey: api.loop.linearKey.handler(({ context }) => context.engine.linearKey.place()),
  setLinearKey: api.loop.setLinearKey.handler(({ context, input }) => context.engine.linearKey.keep(input.key)),
});
