import { outlineLoop, previewLoop } from '../flows/verified-task';
import { api, inProject } from './base';

export const loop = api.loop.router({
  outline: api.loop.outline.handler(inProject(({ home }, input) => outlineLoop(home, input))),
  preview: api.loop.preview.handler(
    inProject((studio, input, { overrides }) => previewLoop(studio, { ...input, overrides })),
  ),
  linearKey: api.loop.linearKey.handler(({ context }) => context.studio.linearKey.place()),
  setLinearKey: api.loop.setLinearKey.handler(({ context, input }) => context.studio.linearKey.keep(input.key)),
});
