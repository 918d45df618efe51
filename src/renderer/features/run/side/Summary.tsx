import { FolderOpen, Trash2, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { summarise } from '../../../../core/run/summary';
import { isSettled } from '../../../../core/run/task';
import { isUnconfirmed } from '../../../../core/run/unchanged';
import { asVersion1 } from '../../../../core/run/version-1-task';
import { costWords, durationWords, statusWords } from '../../../../core/run/words';
import { pickProject } from '../../../store/projects';
import { attempt } from '../../../store/useAction';
import { Button } from '../../../ui/Button';
import { Few } from '../../../ui/Few';
import { Notice } from '../../../ui/Notice';
import { Section } from '../../../ui/Page';
import { STATUSES, StatusIcon } from '../../../ui/Status';
import { tokenWords } from '../../../ui/words';
import { FileNames } from '../../files/FileNames';
import { MentionedFiles } from '../../files/MentionedFiles';
import { Plans } from '../../flows/Plans';
import { Proofs } from '../../proof/Proofs';
import { OpenPullButton } from '../../pulls/OpenPullButton';
import { PullRequests } from '../../pulls/PullRequests';
import { runStatus, takenBackWord } from '../../runs/runStatus';
import { useRunContext } from '../context';
import { Documents } from './Documents';
import { Evidence } from './Evidence';
import { Landed } from './Landed';
import { LeftOutFiles } from './LeftOutFiles';
import { TaskLine } from './TaskLine';
import { UndoButton } from './UndoButton';
import { verdictOf } from './verdict';
import { WorkApart } from './WorkApart';
import './Summary.css';

/** How the run ended: what landed, the evidence, the cost and what is left. */
export function Summary(): ReactNode {
  const { state, isReadOnly } = useRunContext();
  const summary = summarise(state);
  const { spend, undone } = summary;
  const takenBack = takenBackWord(summary);
  const TakenBackIcon = undone ? Undo2 : Trash2;
  const status = takenBack ? 'stopped' : runStatus(summary);
  const tries = state.jobs.filter((job) => job.kind === 'turn').length;
  const left = state.tasks.filter((task) => !isSettled(task) || task.branch || isUnconfirmed(task));
  const shared = state.tasks.flatMap((task) => asVersion1(task).left ?? []);
  const uncommitted = [...new Set([...shared, ...(state.version1?.dirty ?? [])])];

  return (
    <div className="side-page stack">
      <div className="verdict" data-tone={STATUSES[status].tone}>
        <div>
          <h2 className="row">
            {takenBack ? <TakenBackIcon /> : <StatusIcon status={status} />}
            {takenBack ?? statusWords(summary)}
          </h2>
          <p className="soft">{verdictOf(state)}</p>
        </div>
        <dl>
          <div>
            <dt>{spend.inputTokens > 0 ? tokenWords(spend) : 'Cost'}</dt>
            <dd>{!spend.costUsd && spend.partial ? 'Unknown' : costWords(spend)}</dd>
          </div>
          <div>
            <dt>Time</dt>
            <dd>{durationWords(state.elapsedMs)}</dd>
          </div>
          <div>
            <dt>Agent {tries === 1 ? 'try' : 'tries'}</dt>
            <dd>{tries}</dd>
          </div>
        </dl>
      </div>
      <PullRequests />
      <WorkApart />
      <OpenPullButton />
      <Proofs tasks={state.tasks} />
      {state.status === 'done' && !isReadOnly && state.settings.agents[0] === 'scripted' && <AfterTheSample />}
      {state.status === 'done' && !isReadOnly && <Plans project={state.spec.project} flow={state.spec.flow} />}
      <Documents />
      <Landed />
      <LeftOutFiles tasks={state.tasks} />
      <Evidence />
      {left.length > 0 && (
        <Section title="What is left">
          <Few rows={left}>{(task) => <TaskLine key={task.key} task={task} />}</Few>
        </Section>
      )}
      {uncommitted.length > 0 && (
        <Section title="Left out of the history">
          {shared.length > 0 && <p className="soft">Files that hold your own edits are never saved there for you.</p>}
          <FileNames files={uncommitted.map((path) => ({ path }))} isYours />
        </Section>
      )}
      {[...new Set([...state.spec.notices, ...state.warnings])].map((notice) => (
        <Notice key={notice} tone="attention">
          {notice}
          <MentionedFiles text={notice} />
        </Notice>
      ))}
      {state.changes.length > 0 && !undone && !isReadOnly && <UndoButton />}
    </div>
  );
}

function AfterTheSample(): ReactNode {
  return (
    <Section title="That was the sample">
      <p className="soft">Press Replay to watch it at your own pace, or give a real agent a task of yours.</p>
      <div className="side-actions wrap">
        <Button variant="primary" icon={FolderOpen} onClick={() => attempt(pickProject)}>
          Open your own project
        </Button>
      </div>
    </Section>
  );
}
