import * as z from 'zod';
import type { Api } from '../../../core/api/contract';
import { templateDraft } from '../../../core/api/templates';
import { findLoop } from '../../../core/flow/find-loop';
import { requireRight } from '../http/access';
import { anyObject, at, fileText, OK, ok, open, parsedConfig, unbroken } from './base';

const inTemplate = z.object({ template: z.string() });
const inLoop = inTemplate.extend({ loop: z.string() });
const named = ok.extend({ templateName: z.string() });

const listed = z.object({
  name: z.string(),
  type: z.enum(['built-in', 'custom']),
  forAllProjects: z.boolean().optional(),
  description: z.string(),
  loopCount: z.int(),
  error: z.string().optional(),
});

/** Changing such a template reaches beyond the project that is served, so it needs the token. */
async function isForAllProjects(api: Api, project: string, template: string): Promise<boolean> {
  return (await api.templates.list({ project })).some(
    ({ name, forAllProjects }) => name === template && forAllProjects,
  );
}

export const templates = {
  list: open
    .route(at('GET', '/templates', 'List the templates'))
    .output(z.array(listed))
    .handler(async ({ context: { api, project } }) =>
      (await api.templates.list({ project })).map(({ name, type, forAllProjects, flow, problem }) => ({
        name,
        type,
        forAllProjects,
        description: flow?.description ?? '',
        loopCount: flow?.loops.length ?? 0,
        error: problem,
      })),
    ),

  create: open
    .route(at('POST', '/templates', 'Create a template. Giving claude_args needs the token', 201))
    .input(templateDraft)
    .output(named)
    .handler(async ({ context: { api, project, caller }, input }) => {
      if (input.loops.some((loop) => loop.claude_args?.length)) await requireRight(caller, 'control');
      return { ...OK, templateName: (await api.templates.create({ ...input, project })).name };
    }),

  clone: open
    .route(at('POST', '/templates/{template}/clone', 'Copy a built-in template into the project', 201))
    .input(inTemplate.extend({ newName: z.string() }))
    .output(named.extend({ source: z.string(), message: z.string() }))
    .handler(async ({ context: { api, project }, input: { template, newName } }) => {
      await api.templates.clone({ project, template, name: newName });
      return { ...OK, source: template, templateName: newName, message: `"${newName}" is a copy of "${template}".` };
    }),

  delete: open
    .route(at('DELETE', '/templates/{template}', 'Move a custom template to the trash'))
    .input(inTemplate)
    .output(named)
    .handler(async ({ context: { api, project, caller }, input }) => {
      if (await isForAllProjects(api, project, input.template)) await requireRight(caller, 'control');
      return { ...OK, templateName: (await api.templates.delete({ ...input, project })).name };
    }),

  config: open
    .route(at('GET', '/templates/{template}/config', "Read a template's config"))
    .input(inTemplate)
    .output(anyObject)
    .handler(async ({ context: { api, project }, input }) =>
      parsedConfig((await api.templates.get({ ...input, project })).config),
    ),

  prompt: open
    .route(at('GET', '/templates/{template}/loops/{loop}/prompt', "Read a template's prompt"))
    .input(inLoop)
    .output(fileText)
    .handler(async ({ context: { api, project }, input }) => {
      const { promptFile, prompt } = findLoop(unbroken(await api.templates.get({ ...input, project })), input.loop);
      return { path: promptFile, content: prompt };
    }),

  savePrompt: open
    .route(at('PUT', '/templates/{template}/loops/{loop}/prompt', "Replace a custom template's prompt"))
    .input(inLoop.extend({ content: z.string() }))
    .output(ok)
    .handler(async ({ context: { api, project, caller }, input }) => {
      if (await isForAllProjects(api, project, input.template)) await requireRight(caller, 'control');
      await api.templates.setPrompt({ ...input, project });
      return OK;
    }),
};
