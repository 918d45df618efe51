import { oc, type } from '@orpc/contract';
import * as z from 'zod';

export const WEBHOOK_FORMATS = ['slack', 'ntfy'] as const;
export type WebhookFormat = (typeof WEBHOOK_FORMATS)[number];

export interface WebhookState {
  /** Cut short. The address itself never comes back. */
  address?: string;
  format?: WebhookFormat;
  /** `RALPH_STUDIO_WEBHOOK` is set, and takes the place of a saved address. */
  isFromEnvironment: boolean;
  /** Why the webhook cannot be used as it is set. */
  problem?: string;
  /** The last message that did not arrive. A test that arrives, or another address, clears it. */
  failure?: { at: number; reason: string };
}

/** Says when a run of any project needs the person or ends. */
export const webhook = {
  read: oc.output(type<WebhookState>()),
  /** An empty address removes the webhook. Without one, only the format changes. */
  configure: oc
    .input(z.object({ url: z.string().trim().max(2000).optional(), format: z.enum(WEBHOOK_FORMATS) }))
    .output(type<WebhookState>()),
  /** Sends one message, and waits for the answer. */
  test: oc.output(type<WebhookState>()),
};
