// Commands have to read the address too, and they have no keychain. So its file is private, and not encrypted.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { WEBHOOK_FORMATS, type WebhookFormat, type WebhookState } from '../../../core/api/webhook';
import { orProblem, Problem } from '../../../core/problem';
import { likelyFormat, shortAddress, type Webhook, webhookProblem } from '../../../core/schedule/webhook';
import { attempt } from '../../system/attempt';
import { readStored, writeStored } from '../../system/stored';

const formatSchema = z.enum(WEBHOOK_FORMATS);
const storedSchema = z.object({ url: z.string().default(''), format: formatSchema.default('slack') });
const failureSchema = z.object({ failure: z.object({ at: z.number(), reason: z.string() }).optional() });

const settingsPath = (home: string): string => join(home, 'webhook.json');
const failurePath = (home: string): string => join(home, 'webhook-failure.json');

/** Undefined if there is none. One that cannot be used is refused. */
export function readWebhook(home: string): Webhook | undefined {
  const webhook = fromEnvironment() ?? saved(home);
  return webhook.url ? checked(webhook) : undefined;
}

export function saveWebhook(home: string, { url, format }: { url?: string; format: WebhookFormat }): void {
  const webhook = { url: url ?? saved(home).url, format };
  writeStored(settingsPath(home), webhook.url ? checked(webhook) : webhook);
  noteFailure(home, undefined);
}

export function webhookState(home: string): WebhookState {
  const { url, format, problem } = orProblem(() => ({ ...readWebhook(home) }));
  return {
    address: url && shortAddress(url),
    format,
    problem,
    isFromEnvironment: Boolean(process.env.RALPH_STUDIO_WEBHOOK?.trim()),
    failure: attempt(() => readStored(failurePath(home), failureSchema).failure),
  };
}

export function noteFailure(home: string, reason: string | undefined): void {
  attempt(() =>
    reason
      ? writeStored(failurePath(home), { failure: { at: Date.now(), reason } })
      : rmSync(failurePath(home), { force: true }),
  );
}

function fromEnvironment(): Webhook | undefined {
  const url = process.env.RALPH_STUDIO_WEBHOOK?.trim();
  if (!url) return undefined;
  const named = process.env.RALPH_STUDIO_WEBHOOK_FORMAT?.trim().toLowerCase();
  const format = formatSchema.safeParse(named || likelyFormat(url)).data;
  if (!format) throw new Problem('RALPH_STUDIO_WEBHOOK_FORMAT has to be slack or ntfy.');
  return { url, format };
}

function saved(home: string): Webhook {
  try {
    return readStored(settingsPath(home), storedSchema);
  } catch {
    // The parser's own message would quote the file.
    throw new Problem(`Cannot use ${settingsPath(home)}. Enter the webhook's address again.`);
  }
}

function checked(webhook: Webhook): Webhook {
  const problem = webhookProblem(webhook);
  if (problem) throw new Problem(problem);
  return webhook;
}
