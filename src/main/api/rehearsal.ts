import { previewPrompt } from '../flows/prompt-preview';
import { rehearsalIn, rehearse } from '../flows/rehearsal';
import { api, inProject, streamed } from './base';

export const rehearsal = api.rehearsal.router({
  start: api.rehearsal.start.handler(({ context, input, signal }) =>
    streamed(rehearse(context.engine.home, context.engine.env, input, signal), signal),
  ),
  direct: api.rehearsal.direct.handler(({ input }) => rehearsalIn(input.project)?.direct(input)),
});

export const prompts = api.prompts.router({
  preview: api.prompts.preview.handler(
    inProject(async ({ home, env }, input) => previewPrompt(home, await env, input)),
  ),
});
