import { join } from 'node:path';
import * as z from 'zod';
import { templateDraft } from '../../../core/api/templates';
import { findLoop, readConfig } from '../../flows/load';
import {
  cloneTemplate,
  createTemplate,
  listTemplates,
  locateTemplate,
  openTemplate,
  requireCustom,
} from '../../flows/templates';
import { deleteTemplate } from '../../flows/trash';
import { inside } from '../../system/files';
import { save } from '../../system/stored';
import { requireRight } from '../http/access';
import { anyObject, at, fileText, OK, ok, open, parsedConfig } from './base';

const inTemplate = z.object({ template: z.string() });
const inLoop = inTemplate.extend({ loop: z.string() });
const named = ok.extend({ templateName: z.string() });

const listed = z.object({
  name: z.string(),
  type: z.enum(['built-in', 'custom']),
  description: z.string(),
  loopCount: z.int(),
  error: z.string().optional(),
});

export const templates = {
  list: open
    .route(at('GET', '/templates', 'List the templates'))
    .output(z.array(listed))
    .handler(({ context }) =>
      listTemplates(context.project).map(({ name, type, flow, problem }) => ({
        name,
        type,
        description: flow?.description ?? '',
        loopCount: flow?.loops.length ?? 0,
        error: problem,
      })),
    ),

  create: open
    .route(at('POST', '/templates', 'Create a template. Giving claude_args needs the token', 201))
    .input(templateDraft)
    .output(named)
    .handler(async ({ context, input }) => {
      if (input.loops.some((loop) => loop.claude_args?.length)) await requireRight(context.caller, 'control');
      return { ...OK, templateName: createTemplate(context.project, input).name };
    }),

  clone: open
    .route(at('POST', '/templates/{template}/clone', 'Copy a built-in template into the project', 201))
    .input(inTemplate.extend({ newName: z.string() }))
    .output(named.extend({ source: z.string(), message: z.string() }))
    .handler(({ context, input: { template, newName } }) => {
      cloneTemplate(context.project, template, newName);
      return { ...OK, source: template, templateName: newName, message: `"${newName}" is a copy of "${template}".` };
    }),

  delete: open
    .route(at('DELETE', '/templates/{template}', 'Move a custom template to the trash'))
    .input(inTemplate)
    .output(named)
    .handler(({ context: { studio, project }, input }) => ({
      ...OK,
      templateName: deleteTemplate(studio.home, project, input.template).name,
    })),

  config: open
    .route(at('GET', '/templates/{template}/config', "Read a template's config"))
    .input(inTemplate)
    .output(anyObject)
    .handler(({ context, input }) => {
      const { folder, label } = locateTemplate(context.project, input.template);
      return parsedConfig(label, readConfig(folder, label));
    }),

  prompt: open
    .route(at('GET', '/templates/{template}/loops/{loop}/prompt', "Read a template's prompt"))
    .input(inLoop)
    .output(fileText)
    .handler(({ context, input }) => {
      const { promptFile, prompt } = findLoop(openTemplate(context.project, input.template).flow, input.loop);
      return { path: promptFile, content: prompt };
    }),

  savePrompt: open
    .route(at('PUT', '/templates/{template}/loops/{loop}/prompt', "Replace a custom template's prompt"))
    .input(inLoop.extend({ content: z.string() }))
    .output(ok)
    .handler(({ context, input }) => {
      const template = openTemplate(context.project, input.template);
      requireCustom(template);
      save(inside(join(template.folder, 'loops'), findLoop(template.flow, input.loop).promptFile), input.content);
      return OK;
    }),
};
