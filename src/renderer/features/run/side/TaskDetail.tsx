import { ChevronLeft, FileDiff, RotateCcw, SkipForward } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { loopOf } from '../../../../core/flow/flow';
import { withoutScreenshots } from '../../../../core/formats/screenshots';
import { taskLabel } from '../../../../core/run/activity';
import { refusalOf } from '../../../../core/run/commands';
import { type Job, prerequisitesOf, type RunState } from '../../../../core/run/state';
import { spendOf, toolsOf } from '../../../../core/run/summary';
import { isSettled, type Task } from '../../../../core/run/task';
import { costWords, toolWords } from '../../../../core/run/words';
import { api } from '../../../store/api';
import { Button, QuietButton } from '../../../ui/Button';
import { Few } from '../../../ui/Few';
import { Output } from '../../../ui/Output';
import { Section } from '../../../ui/Page';
import { StatusBadge } from '../../../ui/Status';
import { statWords } from '../../../ui/words';
import { ChangesDialog } from '../../changes/ChangesDialog';
import { MentionedFiles } from '../../files/MentionedFiles';
import { Proofs } from '../../proof/Proofs';
import { TaskScreenshots } from '../../screenshots/TaskScreenshots';
import { IssueButton } from '../../tasks/IssueButton';
import { useRunContext } from '../context';
import { jobName, TRIAL_NAMES } from '../jobWords';
import { placeWords } from '../places';
import { taskLook } from '../taskLook';
import { CommitLine } from './CommitLine';
import { JobLine } from './JobLine';
import { LeftOutFiles } from './LeftOutFiles';
import { StageNotes } from './StageNotes';
import { TaskLine } from './TaskLine';
import { UnlandedWork } from './UnlandedWork';

export function TaskDetail({ task }: { task: Task }): ReactNode {
  const { state, openTask } = useRunContext();
  const [showsDiff, setShowsDiff] = useState(false);
  const openDiff = (): void => setShowsDiff(true);
  const { status, note } = taskLook(state, task);
  const jobs = state.jobs.filter((job) => job.item === task.key);
  const spend = spendOf(jobs);
  const tools = toolWords(toolsOf(jobs));
  const awaited = task.status === 'todo' ? prerequisitesOf(state, task).filter((need) => !isSettled(need)) : [];
  const { stages } = loopOf(state.spec.flow, task.loop);
  const opinion = stages.find(({ isOpinion }) => isOpinion)?.name;
  const hasStages = state.spec.flow.folder !== undefined || stages.length > (opinion ? 2 : 1);
  const asked = withoutScreenshots(task.text).trim();
  const changes = (
    <QuietButton icon={FileDiff} onClick={openDiff}>
      View changes
    </QuietButton>
  );

  return (
    <div className="side-page stack">
      <div className="stack task-heading">
        {state.tasks.length > 1 && (
          <QuietButton icon={ChevronLeft} onClick={() => openTask(undefined)}>
            All tasks
          </QuietButton>
        )}
        <h2 className="prose">{taskLabel(task)}</h2>
        <div className="row">
          <StatusBadge status={status}>{note}</StatusBadge>
          <span className="faint grow">{spend.costUsd !== undefined && costWords(spend)}</span>
          <Actions task={task} />
        </div>
      </div>
      {task.withdrawn && (
        <Section title="Why it was skipped">
          <p className="prose">{task.withdrawn}</p>
        </Section>
      )}
      {task.issue && <IssueButton issue={task.issue} />}
      {asked && asked !== task.title && <Output label="The task">{asked}</Output>}
      <TaskScreenshots task={task} />
      <MentionedFiles text={[task.file, task.text, task.summary, task.trouble].join('\n')} />
      <Proofs tasks={[task]} />
      {task.branch && !task.step && <UnlandedWork task={task} branch={task.branch} onView={openDiff} />}
      {awaited.length > 0 && (
        <Section title="Waits for">
          <Few rows={awaited}>{(need) => <TaskLine key={need.key} task={need} />}</Few>
        </Section>
      )}
      {!task.evidence && task.status === 'failed' && (
        <Section title="Why it failed">
          <p className="prose">{task.trouble}</p>
        </Section>
      )}
      {task.evidence && !isSettled(task) && (
        <Section title="Why it was sent back">
          <p className="prose">{task.trouble ?? task.evidence.reason}</p>
          {task.evidence.output && <Output label="Evidence">{task.evidence.output}</Output>}
        </Section>
      )}
      {hasStages && <StageNotes task={task} />}
      {task.summary && !hasStages && (
        <Section title="Reflection">
          <p className="prose">{task.summary}</p>
        </Section>
      )}
      {task.commits.length > 0 && (
        <Section title="What landed" extra={changes}>
          <Few rows={task.commits}>{(commit) => <CommitLine key={commit.id} commit={commit} onOpen={openDiff} />}</Few>
          <p className="faint">
            {[task.stat && statWords(task.stat), placeWords(state, task)].filter(Boolean).join(' · ')}
          </p>
        </Section>
      )}
      <LeftOutFiles tasks={[task]} />
      {tools && (
        <Section title="Tools used">
          <p>{tools}</p>
        </Section>
      )}
      {jobs.length > 0 && (
        <Section title="Tries">
          <Few rows={jobs} first={10}>
            {(job) => <JobLine key={job.id} job={job} title={tryTitle(state, job, opinion)} />}
          </Few>
        </Section>
      )}
      {showsDiff && <ChangesDialog task={task} onClose={() => setShowsDiff(false)} />}
    </div>
  );
}

/** `opinion` is the stage that gives a second opinion. */
function tryTitle(state: RunState, job: Job, opinion: string | undefined): string {
  const name = jobName(state, job);
  if (job.kind === 'turn') return `${job.stage === opinion ? 'Second opinion' : `Try ${job.tryNumber}`} · ${name}`;
  if (job.trial) return `Check, ${TRIAL_NAMES[job.trial]} · ${name}`;
  return job.kind === 'check' ? `Check · ${name}` : name;
}

function Actions({ task: { key: item } }: { task: Task }): ReactNode {
  const { state, ref, isReadOnly } = useRunContext();
  if (state.discarded || isReadOnly) return null;
  return (
    <>
      {!refusalOf(state, { type: 'item-retried', item }) && (
        <Button size="small" icon={RotateCcw} act={() => api.runs.retry({ ...ref, item })}>
          Retry
        </Button>
      )}
      {state.tasks.length > 1 && !refusalOf(state, { type: 'item-skipped', item }) && (
        <Button
          size="small"
          icon={SkipForward}
          title="Leave this task out, and go on with the rest"
          act={() => api.runs.skip({ ...ref, item })}
        >
          Skip
        </Button>
      )}
    </>
  );
}
