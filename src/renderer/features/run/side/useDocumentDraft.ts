import type { Task } from '../../../../core/run/task';
import { useDraft } from '../../../store/drafts';
import { useRunContext } from '../context';

/** The person's edit of the document that this task's question is about. */
export function useDocumentDraft(task: Task): ReturnType<typeof useDraft<string | undefined>> {
  return useDraft<string | undefined>(`document:${useRunContext().ref.run}:${task.key}`, undefined);
}
