import { Pencil } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Question, Task } from '../../../../core/run/task';
import { countWords } from '../../../../core/run/words';
import { api } from '../../../store/api';
import { useDraft } from '../../../store/drafts';
import { useAction } from '../../../store/useAction';
import { Button } from '../../../ui/Button';
import { TextArea } from '../../../ui/Field';
import { useComments, withComments, written } from '../../changes/comments';
import { useRunContext } from '../context';
import { Alternatives } from './Alternatives';
import { BlockedRemedies } from './BlockedRemedies';
import { CannotCheckForm } from './CannotCheckForm';
import { DocumentEditor } from './DocumentEditor';
import { HoldForm, REMARK_LABEL } from './HoldForm';
import { useDocumentDraft } from './useDocumentDraft';

type WordedKind =
  'agent' | 'approval' | 'choice' | 'limit' | 'stalled' | 'weakened' | 'permission' | 'sandbox' | 'blocked';

const WORDING: Record<WordedKind, { field?: string; yes: string; no?: string }> = {
  agent: { field: 'Your answer', yes: 'Answer' },
  approval: { field: 'What should change, if anything', yes: 'Approve', no: 'Send back' },
  choice: { field: 'Anything to add', yes: 'Choose', no: 'Ask for others' },
  limit: { field: 'Advice for the next try', yes: 'Allow more tries', no: 'Give up' },
  stalled: { field: 'Advice for the next try', yes: 'Go on', no: 'Give up' },
  weakened: { field: REMARK_LABEL, yes: 'Accept it', no: 'Send it back' },
  permission: { yes: 'Allow', no: 'Do not allow' },
  sandbox: { yes: 'Allow for this project', no: 'Do not allow' },
  blocked: { yes: 'Try again' },
};
/** An approval that is asked while tasks are handed over is about one more round, and no agent reads a remark. */
const ANOTHER_ROUND: (typeof WORDING)['approval'] = { yes: 'Start another round', no: 'Finish here' };

interface FormProps {
  task: Task;
  question: Question;
}

export function AnswerForm({ task, question }: FormProps): ReactNode {
  const { kind } = question;
  switch (kind) {
    case 'cannot-check':
      return <CannotCheckForm task={task} />;
    case 'edits':
    case 'left-out':
    case 'destination':
    case 'failing':
    case 'flaky':
    case 'needs-edits':
    case 'unchanged':
      return <HoldForm key={JSON.stringify(question)} task={task} question={question} />;
    default:
      return <WordedForm task={task} question={question} kind={kind} />;
  }
}

/** What is picked and typed is a draft, so the card and its dialog show the same. */
function WordedForm({ task, question, kind }: FormProps & { kind: WordedKind }): ReactNode {
  const { ref } = useRunContext();
  const { options } = question;
  const { field, yes, no } = kind === 'approval' && task.phase === 'deliver' ? ANOTHER_ROUND : WORDING[kind];
  const [text, setText] = useDraft(`answer:${ref.run}:${task.key}`, '');
  const [choice, setChoice] = useDraft<number | undefined>(
    `choice:${ref.run}:${task.key}:${task.notes.length}`,
    undefined,
  );
  const [edited, setEdited] = useDocumentDraft(task);
  const [comments, setComments] = useComments(task.key);
  const commentCount = written(comments).length;
  const [isEditing, setEditing] = useState(false);
  const answer = useAction(async (accepted: boolean) => {
    const words = field ? withComments(text, comments) : '';
    await api.runs.answer({ ...ref, item: task.key, accepted, text: words, choice, document: edited });
    setComments(undefined);
    setText(undefined);
    setChoice(undefined);
    setEdited(undefined);
  });
  const isBlank = kind === 'agent' && text.trim() === '';
  const wantsChange =
    (kind === 'approval' || kind === 'weakened') && field !== undefined && (text.trim() !== '' || commentCount > 0);
  const isUnpicked = options !== undefined && choice === undefined;
  return (
    <>
      {options && <Alternatives options={options} value={choice} onChange={setChoice} />}
      {field && (
        <TextArea
          label={commentCount > 0 ? `Anything besides your ${countWords(commentCount, 'comment')}` : field}
          value={text}
          onChange={setText}
          onKeyDown={({ key, ctrlKey, metaKey }) =>
            kind === 'agent' && key === 'Enter' && (ctrlKey || metaKey) && !isBlank && answer.run(true)
          }
        />
      )}
      <div className="side-actions wrap">
        <Button
          // Nobody is nudged toward accepting a weaker test.
          variant={wantsChange || kind === 'weakened' ? undefined : 'primary'}
          busy={answer.busy}
          disabled={isBlank || isUnpicked}
          onClick={() => answer.run(true)}
        >
          {yes}
        </Button>
        {no && (
          <Button
            variant={wantsChange ? 'primary' : undefined}
            disabled={answer.busy}
            onClick={() => answer.run(false)}
          >
            {no}
          </Button>
        )}
        {question.document && (
          <Button icon={Pencil} disabled={answer.busy} onClick={() => setEditing(true)}>
            Edit
          </Button>
        )}
        {isBlank && (
          <Button disabled={answer.busy} onClick={() => answer.run(true)}>
            Let it decide
          </Button>
        )}
        {kind === 'blocked' && <BlockedRemedies task={task} />}
      </div>
      {isEditing && question.document && (
        <DocumentEditor
          document={question.document}
          draft={edited}
          onChange={setEdited}
          onClose={() => setEditing(false)}
        />
      )}
    </>
  );
}
