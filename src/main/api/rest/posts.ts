import * as z from 'zod';
import { decisionSchema, notificationSchema } from '../../../core/api/server';
import { addPost, dismissPost, readPosts } from '../../flows/posts';
import { anyObject, at, OK, ok, open, posted } from './base';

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
    .handler(({ context: { studio, project }, input }) =>
      addPost(studio.home, project, 'notifications', { ...input.query, payload: input.body }),
    ),

  notifications: open
    .route(at('GET', '/notifications', 'List the notifications'))
    .output(z.array(notificationSchema))
    .handler(({ context: { studio, project } }) => readPosts(studio.home, project).notifications),

  dismissNotification: open
    .route(at('DELETE', '/notification/{id}', 'Dismiss a notification'))
    .input(byId)
    .output(ok)
    .handler(({ context: { studio, project }, input }) => {
      dismissPost(studio.home, project, 'notifications', input.id);
      return OK;
    }),

  decide: posted
    .route({ ...at('POST', '/decision', 'Report a decision that an agent made'), inputStructure: 'detailed' })
    .input(z.object({ query, body: decision }))
    .output(decisionSchema)
    .handler(({ context: { studio, project }, input }) =>
      addPost(studio.home, project, 'decisions', { ...input.query, ...input.body }),
    ),

  decisions: open
    .route(at('GET', '/decisions', 'List the decisions'))
    .output(z.array(decisionSchema))
    .handler(({ context: { studio, project } }) => readPosts(studio.home, project).decisions),

  dismissDecision: open
    .route(at('DELETE', '/decision/{id}', 'Dismiss a decision'))
    .input(byId)
    .output(ok)
    .handler(({ context: { studio, project }, input }) => {
      dismissPost(studio.home, project, 'decisions', input.id);
      return OK;
    }),
};
