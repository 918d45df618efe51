// The comments of a review, which are drafts until they are sent.
import type { Comment as SentComment } from '../../../core/run/events';
import { setDraft, useDraftsUnder } from '../../store/drafts';
import { type Comment, commentsKey, written } from '../changes/comments';
import { useRunContext } from '../run/context';

/** In place of a task's key, for comments that belong to none. */
export const WHOLE_RUN = '';

export interface Unsent {
  comments: SentComment[];
  forget: () => void;
}

/** The draft of a comment on no line in particular. */
export function remarkKey(run: string, owner: string): string {
  return `remark:${run}:${owner}`;
}

/** Those on the tasks that are wanted, by key. */
export function useUnsent(isWanted: (owner: string) => boolean): Unsent {
  const { run } = useRunContext().ref;
  const remarks = useDraftsUnder<string>(remarkKey(run, ''));
  const onLines = useDraftsUnder<Comment[]>(commentsKey(run, ''));
  const owners = Object.keys({ ...remarks, ...onLines }).filter(isWanted);
  return {
    comments: owners.flatMap((owner) => {
      const [item, remark] = [owner || undefined, remarks[owner]?.trim()];
      const lines = written(onLines[owner] ?? []).map(({ text, ...place }) => ({ item, place, text }));
      return [...(remark ? [{ item, text: remark }] : []), ...lines];
    }),
    forget: () => {
      for (const owner of owners) for (const keyOf of [remarkKey, commentsKey]) setDraft(keyOf(run, owner), undefined);
    },
  };
}
