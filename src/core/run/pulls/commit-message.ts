// A forge acts on the message of a commit that is pushed to it.
import { withoutLinearClosing } from '../../forge/linear-ids';

const CLOSING =
  /\b(clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing)|reopen(?:s|ed)?)(:\s*|\s+)(?=(?:[\w.-]+\/[\w.-]+)?[#!]\d|GH-\d|https?:\/\/\S+\/(?:issues|pulls?)\/\d)/gi;
const MENTION = /(?<![\w.+-])@(?=\w)/g;

/** It reads much the same, but closes no issue and calls nobody. */
export function harmless(message: string): string {
  return withoutLinearClosing(message.replace(CLOSING, '$1$2issue ').replace(MENTION, '@\u200b'));
}
