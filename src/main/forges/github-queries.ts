// What GitHub tells only through GraphQL. A server without that has nothing to tell.
import * as z from 'zod';
import { ForgeTrouble } from '../../core/forge/trouble';
import type { RepositoryName } from '../../core/forge/types';
import type { Api } from './api';
import { login, text } from './shapes';

const threadsShape = z.object({
  pullRequest: z.object({
    reviewThreads: z.object({
      pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: text }),
      nodes: z.array(
        z.object({ isResolved: z.boolean(), comments: z.object({ nodes: z.array(z.object({ id: text })) }) }),
      ),
    }),
  }),
});
const THREADS = `query($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) { reviewThreads(first: 100, after: $after) {
    pageInfo { hasNextPage endCursor } nodes { isResolved comments(first: 1) { nodes { id } } }
  } } }
}`;

const editShape = z.object({ issue: z.object({ lastEditedAt: text, editor: login }) });
const EDIT = `query($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) { issue(number: $number) { lastEditedAt editor { login } } }
}`;

/** The node id of each one's first comment. */
export async function resolvedThreads(api: Api, { owner, name }: RepositoryName, number: number): Promise<string[]> {
  const found: string[] = [];
  for (let after: string | undefined; ; ) {
    const answer = await ask(api, threadsShape, THREADS, { owner, name, number, after });
    if (!answer) return found;
    const { nodes, pageInfo } = answer.pullRequest.reviewThreads;
    found.push(...nodes.flatMap(({ isResolved, comments }) => (isResolved ? comments.nodes.map(({ id }) => id) : [])));
    if (!pageInfo.hasNextPage || pageInfo.endCursor === after) return found;
    after = pageInfo.endCursor;
  }
}

/** Of an issue's text. Both are empty if it was never edited. */
export async function lastEdit(
  api: Api,
  { owner, name }: RepositoryName,
  number: number,
): Promise<z.infer<typeof editShape>['issue'] | undefined> {
  return (await ask(api, editShape, EDIT, { owner, name, number }))?.issue;
}

async function ask<T>(api: Api, shape: z.ZodType<T>, query: string, variables: object): Promise<T | undefined> {
  try {
    return (await api.graphql(z.object({ repository: shape.optional() }).nullish(), query, variables))?.repository;
  } catch (error) {
    if (error instanceof ForgeTrouble && !['offline', 'rate-limit'].includes(error.trouble.kind)) return undefined;
    throw error;
  }
}
