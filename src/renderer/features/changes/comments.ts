import { useDraft } from '../../store/drafts';
import { useRunContext } from '../run/context';

/** A line of a changed file. `code` is kept because the agent's own edits will move the numbers. */
export interface Place {
  path: string;
  line: number;
  side: 'before' | 'after';
  code: string;
}

export interface Comment extends Place {
  text: string;
}

const NONE: Comment[] = [];

/** The comments on a task's lines that have not been sent yet. */
export function useComments(taskKey: string): [Comment[], (comments: Comment[] | undefined) => void] {
  return useDraft(`comments:${useRunContext().ref.run}:${taskKey}`, NONE);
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
