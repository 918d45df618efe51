import * as z from 'zod';
import { decisionSchema, notificationSchema } from '../../../core/api/server';
import { anyObject, at, current, OK, ok, open, posted } from './base';

const name = z
  .string()
  .optional()
  .transform((given) => given || 'unknown');
const query = z.object({ app: name, loop: name });
const byId = z.object({ id: z.string() });

const decision = z.object({
  item: z.string().min(1),
  agent: name,
  decision: z.string().min(1),
  reasoning: z.string().default(''),
});

export const posts = {
  notify: posted
    .route({ ...at('POST', '/notification', "Ask for the person's attention"), inputStructure: 'detailed' })
    .input(z.object({ query, body: anyObject }))
    .output(notificationSchema)
    .handler(({ context: { api, project }, input }) =>
      api.posts.notify({ ...input.query, project, payload: input.body }),
    ),

  notifications: open
    .route(at('GET', '/notifications', 'List the notifications'))
    .output(z.array(notificationSchema))
    .handler(async ({ context: { api, project } }) => (await current(api.posts.watch({ project }))).notifications),

  dismissNotification: open
    .route(at('DELETE', '/notification/{id}', 'Dismiss a notification'))
    .input(byId)
    .output(ok)
    .handler(async ({ context: { api, project }, input }) => {
      await api.posts.dismiss({ project, kind: 'notifications', id: input.id });
      return OK;
    }),

  decide: posted
    .route({ ...at('POST', '/decision', 'Report a decision that an agent made'), inputStructure: 'detailed' })
    .input(z.object({ query, body: decision }))
    .output(decisionSchema)
    .handler(({ context: { api, project }, input }) => api.posts.decide({ ...input.query, ...input.body, project })),

  decisions: open
    .route(at('GET', '/decisions', 'List the decisions'))
    .output(z.array(decisionSchema))
    .handler(async ({ context: { api, project } }) => (await current(api.posts.watch({ project }))).decisions),

  dismissDecision: open
    .route(at('DELETE', '/decision/{id}', 'Dismiss a decision'))
    .input(byId)
    .output(ok)
    .handler(async ({ context: { api, project }, input }) => {
      await api.posts.dismiss({ project, kind: 'decisions', id: input.id });
      return OK;
    }),
};
