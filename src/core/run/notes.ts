import { bullets, fenced, paragraphs } from '../formats/markdown';
import type { Note } from './task';

/** A stage's note as Markdown, without its document. The same text serves prompts, reports and the window. */
export function noteText({
  status,
  summary,
  findings,
  fields = {},
  review,
  items = [],
  expectedFailure,
}: Note): string {
  return paragraphs([
    summary,
    status === 'fail' && `**Failed:** ${findings ?? 'no reason was given'}`,
    ...Object.entries(fields).map(([name, value]) => labelled(name, value)),
    review?.strengths.length && `**Strengths:**\n${bullets(review.strengths)}`,
    review &&
      `**Findings:**\n${bullets(review.findings.map(({ severity, title, text }) => `**${severity}:** ${title}. ${text}`)) || 'None.'}`,
    items.length && `**New tasks:**\n${bullets(items.map((item) => item.title))}`,
    expectedFailure && `**The check failed, as it had to:**\n\n${fenced(expectedFailure)}`,
  ]);
}

export function labelled(name: string, value: string): string {
  const label = name.replaceAll('_', ' ').replace(/^./, (first) => first.toUpperCase());
  return `**${label}:**${value.includes('\n') || value.startsWith('- ') ? '\n' : ' '}${value}`;
}
