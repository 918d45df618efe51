// What the person says of finished work, as an agent reads it.
import { fenced, paragraphs } from '../formats/markdown';
import type { Comment } from './events';
import { titleOf } from './run-name';
import type { Task } from './task';

const MOST_TASKS = 50;
const BACKGROUND_LENGTH = 200_000;

/** Each part that a person or a file supplied is fenced or quoted, so none can pass for the prompt's own structure. */
export function commentsText(comments: Comment[], tasks: Task[] = []): string {
  const titles = new Map(tasks.map(({ key, title }) => [key, title]));
  return paragraphs(
    comments.map(({ item = '', place, text }, at) => {
      const title = titles.get(item);
      const subject = title === undefined ? 'the work' : `the task ${JSON.stringify(title)}`;
      if (!place) return `Comment ${at + 1}, on ${subject} as a whole:\n${fenced(text)}`;
      const line = `line ${place.line} of ${JSON.stringify(place.path)}`;
      const when = place.side === 'before' ? 'before the change, when it read' : 'which reads';
      const code = fenced(place.code) || '(an empty line)';
      return `Comment ${at + 1}, on ${subject}, at ${line}, ${when}:\n${code}\nThe person says:\n${fenced(text)}`;
    }),
  );
}

/** What these tasks were, for one that goes on from their work. */
export function backgroundOf(tasks: Task[]): string {
  const told = tasks.slice(0, MOST_TASKS);
  const share = Math.floor(BACKGROUND_LENGTH / 2 / Math.max(1, told.length));
  const background = told.map(({ title, text, summary }) =>
    paragraphs([
      `The task ${JSON.stringify(title)} was:\n${fenced((text.trim() || title).slice(0, share))}`,
      summary && `Its agent said:\n${fenced(summary.slice(0, share))}`,
    ]),
  );
  return paragraphs([
    ...background,
    tasks.length > told.length && `${tasks.length - told.length} more tasks are not quoted here.`,
  ]);
}

/** The task that answers these comments on the work of `tasks`. */
export function requestOf(comments: Comment[], tasks: Task[], isTakenBack = false): { title: string; text: string } {
  const first = comments.find(({ item, place }) => !item && !place) ?? comments[0];
  return {
    title: titleOf(`Change: ${first?.text.trim() ?? ''}`),
    text: paragraphs([
      isTakenBack
        ? 'The person reviewed earlier work, which has since been taken back. Do it anew, as their comments ask.'
        : 'The person reviewed the work so far, and asks for changes. Build on that work, and answer every comment.',
      commentsText(comments, tasks),
      backgroundOf(tasks),
    ]),
  };
}
