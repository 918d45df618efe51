import { eventIterator, oc, type } from '@orpc/contract';
import * as z from 'zod';
import { inProject, known } from './inputs';

export const DEFAULT_PORT = 4242;

export const serverSettingsSchema = z.object({
  enabled: z.boolean().default(false),
  /** 0 takes any free port. */
  port: z.int().min(0).max(65_535).default(DEFAULT_PORT),
});
export type ServerSettings = z.infer<typeof serverSettingsSchema>;

export interface ServerState extends ServerSettings {
  /** Where it listens, if it does. It also listens, though not enabled, while a classic loop runs. */
  url?: string;
  /** The one project that it serves: that of a running classic loop, or else the one opened last. */
  project?: string;
  /** Why it does not listen although it should, such as a busy port. */
  problem?: string;
  /** For `Authorization: Bearer`. It is never stored, so it is new each time the app starts. */
  token: string;
}

/** The REST server, of which the app has one. */
export const server = {
  /** The state now, then after each change, until the caller aborts. */
  watch: oc.output(eventIterator(type<ServerState>())),
  /** Also tries again after a `problem`. */
  configure: oc.input(serverSettingsSchema).output(type<ServerState>()),
};

/** `timestamp` is ISO 8601. `app` is the flow's name; it and `loop` are `unknown` if the agent gave none. */
const posted = z.object({ id: z.string(), timestamp: z.string(), app: z.string(), loop: z.string() });

export const notificationSchema = posted.extend({ payload: z.unknown() });
export type AgentNotification = z.infer<typeof notificationSchema>;

export const decisionSchema = posted.extend({
  item: z.string(),
  agent: z.string(),
  decision: z.string(),
  reasoning: z.string(),
});
export type AgentDecision = z.infer<typeof decisionSchema>;

/** Oldest first. */
export const postsSchema = z.object({
  notifications: z.array(notificationSchema).default([]),
  decisions: z.array(decisionSchema).default([]),
});
export type Posts = z.infer<typeof postsSchema>;

const STAMPED = { id: true, timestamp: true } as const;

/** What agents have posted to the REST server. It is kept until it is dismissed. */
export const posts = {
  /** All of them now, then again after each change, until the caller aborts. */
  watch: oc.input(inProject).output(eventIterator(type<Posts>())),
  notify: oc.input(notificationSchema.omit(STAMPED).extend(inProject.shape)).output(type<AgentNotification>()),
  decide: oc.input(decisionSchema.omit(STAMPED).extend(inProject.shape)).output(type<AgentDecision>()),
  dismiss: oc.input(inProject.extend({ kind: z.enum(['notifications', 'decisions']), id: known })),
};
