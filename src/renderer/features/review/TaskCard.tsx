import { ChevronRight, MessageSquare, MessageSquarePlus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { withoutScreenshots } from '../../../core/formats/screenshots';
import { taskLabel } from '../../../core/run/activity';
import { findPull } from '../../../core/run/pulls/pull';
import { isDropped } from '../../../core/run/review';
import { isTaskVerified, proofOfTask } from '../../../core/run/summary';
import type { Task } from '../../../core/run/task';
import { countWords } from '../../../core/run/words';
import { worksApart } from '../../../core/run/work';
import { useDraft } from '../../store/drafts';
import { QuietButton } from '../../ui/Button';
import { Disclosure } from '../../ui/Disclosure';
import { TextArea } from '../../ui/Field';
import { Scroller } from '../../ui/Scroller';
import { Badge, StatusBadge } from '../../ui/Status';
import { useComments, written } from '../changes/comments';
import { ProofLines } from '../proof/ProofLines';
import { SetUpChecksForRun } from '../proposals/SetUpChecksButton';
import { PullLink } from '../pulls/PullLink';
import { useRunContext } from '../run/context';
import { placeWords } from '../run/places';
import { LeftOutFiles } from '../run/side/LeftOutFiles';
import { taskLook } from '../run/taskLook';
import { TaskScreenshots } from '../screenshots/TaskScreenshots';
import { Changes, IN_PLACE, useChanges } from './Changes';
import { sizeWords } from './patch';
import { TaskActions } from './TaskActions';
import { remarkKey } from './unsent';

export function TaskCard({ task, startsOpen }: { task: Task; startsOpen: boolean }): ReactNode {
  const { state, ref, isReadOnly } = useRunContext();
  const [isOpen, setOpen] = useState(startsOpen);
  const [remark] = useDraft(remarkKey(ref.run, task.key), '');
  const count = written(useComments(task.key)[0]).length + Number(remark.trim() !== '');
  const { status, note } = taskLook(state, task);
  const pull = findPull(state, task.pull);
  return (
    <article className="review-task framed" aria-label={taskLabel(task)}>
      <div className="wrap">
        <h2 className="grow">
          <button type="button" className="row pressable-flush" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
            <ChevronRight className="chevron" />
            <span className={isOpen ? 'prose' : 'truncate'}>{taskLabel(task)}</span>
          </button>
        </h2>
        {count > 0 && (
          <Badge tone="info">
            <MessageSquare />
            {countWords(count, 'comment')}
          </Badge>
        )}
        {pull && <PullLink pull={pull} />}
        <StatusBadge status={status}>{note}</StatusBadge>
        {!isReadOnly && <TaskActions task={task} />}
      </div>
      {isOpen ? <Body task={task} /> : task.summary && <p className="soft truncate">{task.summary}</p>}
    </article>
  );
}

function Body({ task }: { task: Task }): ReactNode {
  const { state, isReadOnly, isFromElsewhere } = useRunContext();
  const isApart = worksApart(state, task);
  const hasWork = isDropped(task) ? task.takenBack?.length : task.changes.length || task.work || task.branch;
  const changes = useChanges({ item: task.key }, isFromElsewhere ? Boolean(hasWork) : isApart || Boolean(hasWork));
  const isLanded = task.changes.length > 0 && !state.undoneBy;
  return (
    <>
      <div className="review-facts">
        <div>
          <h3 className="caption">What was asked</h3>
          <Asked task={task} />
          <TaskScreenshots task={task} />
        </div>
        <div>
          <h3 className="caption">What changed</h3>
          {task.summary && <Text label={`What the agent says of ${task.title}`}>{task.summary}</Text>}
          <p className="soft">
            {!isApart && !hasWork ? IN_PLACE : changes.files && sizeWords(changes.files)}
            {isLanded && ` The work is ${placeWords(state, task)}.`}
            {isDropped(task) && Boolean(hasWork) && ' This was taken back, and is not part of the result.'}
          </p>
        </div>
        <div>
          <h3 className="caption">Proof</h3>
          <Grounds task={task} />
          {proofOfTask(task)?.level === 'unchecked' && (
            <div className="wrap">
              <SetUpChecksForRun />
            </div>
          )}
        </div>
      </div>
      <LeftOutFiles tasks={[task]} />
      <Changes owner={task.key} changes={changes} />
      {!isDropped(task) && !isFromElsewhere && Boolean(task.takenBack?.length) && (
        <Disclosure line={<span className="soft">The earlier work, which was taken back</span>}>
          <TakenBack task={task} />
        </Disclosure>
      )}
      {!isReadOnly && <Remark task={task} />}
    </>
  );
}

function Text({ label, children }: { label: string; children: string }): ReactNode {
  return (
    <Scroller className="review-text" label={label}>
      <p className="prose">{children}</p>
    </Scroller>
  );
}

function Asked({ task: { title, text, about, mend } }: { task: Task }): ReactNode {
  const whole = <Text label={`What was asked for ${title}`}>{withoutScreenshots(text).trim() || title}</Text>;
  if (!about) return whole;
  const line = mend ? 'What came back, as the agent got it' : 'Your comments, as the agent got them';
  return (
    <>
      <p className="prose">{title}</p>
      <Disclosure line={<span className="soft">{line}</span>}>{whole}</Disclosure>
    </>
  );
}

function Grounds({ task }: { task: Task }): ReactNode {
  const proof = proofOfTask(task);
  if (proof) return <ProofLines proof={proof} />;
  return <p className="soft prose">{withoutProof(task)}</p>;
}

function withoutProof(task: Task): string {
  if (task.mark) return 'The task file had settled it, so the run did nothing for it.';
  if (isDropped(task)) return 'None, since it was dropped.';
  if (task.status !== 'done') return task.trouble ?? 'None, since it was not finished.';
  return isTaskVerified(task) ? 'Its checks passed.' : 'No check ran on this work.';
}

function TakenBack({ task }: { task: Task }): ReactNode {
  return <Changes changes={useChanges({ item: task.key, isTakenBack: true })} />;
}

function Remark({ task }: { task: Task }): ReactNode {
  const [text, setText] = useDraft(remarkKey(useRunContext().ref.run, task.key), '');
  const [isWriting, setWriting] = useState(false);
  if (!text && !isWriting) {
    return (
      <QuietButton icon={MessageSquarePlus} onClick={() => setWriting(true)}>
        Comment on this task
      </QuietButton>
    );
  }
  return (
    <TextArea
      label="Your comment on this task"
      hint={`It is sent when you press ${isDropped(task) ? 'Reopen' : 'Ask for changes'}.`}
      rows={2}
      autoFocus={isWriting}
      value={text}
      onFocus={() => setWriting(true)}
      onChange={(typed) => setText(typed || undefined)}
    />
  );
}
