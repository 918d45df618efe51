import { previewPrompt } from '../flows/prompt-preview';
import { rehearsalIn, rehearse } from '../flows/rehearsal';
import type { Handlers } from './base';

export const rehearsal: Handlers<'rehearsal'> = {
  start: ({ home, env }, input, { signal }) => rehearse(home, env, input, signal),
  direct: (_, input) => rehearsalIn(input.project)?.direct(input),
};

export const prompts: Handlers<'prompts'> = {
  preview: async ({ home, env }, input) => previewPrompt(home, await env, input),
};
