import type { Comment as SentComment } from '../../../core/run/events';
import { useDraft } from '../../store/drafts';
import { useRunContext } from '../run/context';

/** A line of a changed file. */
export type Place = NonNullable<SentComment['place']>;

export interface Comment extends Place {
  text: string;
}

const QUOTED_LENGTH = 200;
const NONE: Comment[] = [];

/** The comments on a task's lines that have not been sent yet. */
export function useComments(taskKey: string): [Comment[], (comments: Comment[] | undefined) => void] {
  return useDraft(commentsKey(useRunContext().ref.run, taskKey), NONE);
}

export function commentsKey(run: string, taskKey: string): string {
  return `comments:${run}:${taskKey}`;
}

export function placeAt(path: string, side: Place['side'], line: number, code: string): Place {
  return { path, side, line, code: code.trim().slice(0, QUOTED_LENGTH) };
}

export function placeWords({ path, line, side }: Place): string {
  return `${path}, line ${line}${side === 'before' ? ' before the change' : ''}`;
}

export function written(comments: Comment[]): Comment[] {
  return comments.filter(({ text }) => text.trim());
}

/** The answer as the agent reads it. */
export function withComments(answer: string, comments: Comment[]): string {
  const parts = written(comments).map((each) => `${placeWords(each)}:\n> ${each.code}\n${each.text.trim()}`);
  return [answer, ...parts].filter(Boolean).join('\n\n');
}
