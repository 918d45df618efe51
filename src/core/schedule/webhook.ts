// What is sent to a webhook. Its address is a secret, so nothing here quotes it.
import type { WebhookFormat } from '../api/webhook';
import type { News } from '../run/news';

export interface Webhook {
  url: string;
  format: WebhookFormat;
}

export interface Message extends News {
  /** The run or the schedule, with its project. It may be a stranger's text. */
  subject: string;
}

const TOPIC = /\/([\w-]{1,64})\/?$/;

export function webhookProblem({ url, format }: Webhook): string | undefined {
  if (!/^https?:\/\/\S+$/i.test(url) || !URL.canParse(url)) return 'The address has to begin with https:// or http://.';
  return format === 'ntfy' && !TOPIC.test(new URL(url).pathname)
    ? 'An address for ntfy ends with its topic, as in https://ntfy.sh/my-topic.'
    : undefined;
}

export function likelyFormat(url: string): WebhookFormat {
  return URL.canParse(url) && new URL(url).hostname.includes('ntfy') ? 'ntfy' : 'slack';
}

export function shortAddress(url: string): string {
  return URL.canParse(url) ? `${new URL(url).origin}/…` : '…';
}

/** All of the message is in the body. */
export function postOf({ url, format }: Webhook, { headline, subject, detail }: Message): { url: URL; body: object } {
  const [target, title] = [new URL(url), `${headline}: ${subject}`];
  if (format === 'slack') {
    const text = slackText(`${title}\n${detail}`);
    return { url: target, body: { text, mrkdwn: false, unfurl_links: false, unfurl_media: false } };
  }
  // ntfy reads JSON only at its root, and would show it as text under a topic.
  const topic = TOPIC.exec(target.pathname)?.[1];
  target.pathname = target.pathname.replace(TOPIC, '/');
  return { url: target, body: { topic, title, message: detail } };
}

/** Slack mentions by `<…>`. Other services that take its format do so by a bare `@name`, which an unseen space breaks. */
function slackText(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;').replaceAll('@', '@\u200b');
}
