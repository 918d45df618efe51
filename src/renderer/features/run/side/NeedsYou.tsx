import { Columns3, Keyboard, RotateCcw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { untrustedIn } from '../../../../core/api/trust';
import { loopOf, stageOf } from '../../../../core/flow/flow';
import { taskLabel } from '../../../../core/run/activity';
import { needsBudget } from '../../../../core/run/budget';
import { jobOf, type RunState, waitOf } from '../../../../core/run/state';
import { isSettled, type Question, type Task } from '../../../../core/run/task';
import { QUESTION_TITLES, waitWords } from '../../../../core/run/words';
import { api } from '../../../store/api';
import { Button, QuietButton } from '../../../ui/Button';
import { Dialog } from '../../../ui/Dialog';
import { Few } from '../../../ui/Few';
import { Markdown } from '../../../ui/Markdown';
import { Code, Output } from '../../../ui/Output';
import { Scroller } from '../../../ui/Scroller';
import { StatusIcon } from '../../../ui/Status';
import { ReviewButton } from '../../changes/ReviewButton';
import { awaitsApproval } from '../../changes/TaskChanges';
import { FileNames } from '../../files/FileNames';
import { MentionedFiles } from '../../files/MentionedFiles';
import { FilesOfTask } from '../../files/place';
import { DoubtsInBrief, DoubtsInFull } from '../../proof/Doubts';
import { focusTerminal } from '../../terminal/typing';
import { useRunContext } from '../context';
import { AbsenceWords, AgentRemedies, absentAgents } from './AgentRemedies';
import { AnswerForm } from './AnswerForm';
import { BudgetCard } from './BudgetCard';
import { DocumentPreview } from './Documents';
import { useDocumentDraft } from './useDocumentDraft';
import { WorkToApprove } from './WorkToApprove';
import './NeedsYou.css';

const CARDS_AT_ONCE = 50;

/** Some cards are answered where they stand. The others only lead to a terminal, and must leave it its room. */
type Cards = 'all' | 'decisions' | 'terminals';

function inNeed(state: RunState, cards: Cards): { tasks: Task[]; lacksBudget: boolean } {
  if (state.discarded || state.status === 'stopped') return { tasks: [], lacksBudget: false };
  const talking = state.tasks.filter((task) => waitOf(state, task));
  if (cards === 'terminals') return { tasks: talking, lacksBudget: false };
  const tasks = [
    ...(cards === 'all' ? talking : []),
    ...state.tasks.filter((task) => task.question),
    ...state.tasks.filter((task) => task.status === 'failed'),
  ];
  return { tasks, lacksBudget: needsBudget(state) };
}

export function hasCards(state: RunState, cards: Cards): boolean {
  const { tasks, lacksBudget } = inNeed(state, cards);
  return lacksBudget || tasks.length > 0;
}

/** A card for a used-up budget, for each open question, and for each task that gave up. */
export function NeedsYou({ cards = 'all' }: { cards?: Cards }): ReactNode {
  const { state, isReadOnly } = useRunContext();
  if (isReadOnly || !hasCards(state, cards)) return null;
  const { tasks, lacksBudget } = inNeed(state, cards);
  return (
    <section className="needs-you column" aria-label="Needs you">
      {tasks.length > 1 && <p className="caption">{tasks.length} tasks need you</p>}
      {lacksBudget && <BudgetCard />}
      <Few rows={tasks} first={CARDS_AT_ONCE}>
        {(task) =>
          task.question ? (
            <QuestionCard key={task.key} task={task} question={task.question} />
          ) : waitOf(state, task) ? (
            <TerminalCard key={task.key} task={task} />
          ) : (
            <LimitCard key={task.key} task={task} />
          )
        }
      </Few>
    </section>
  );
}

function Card({ task, title, children }: { task: Task; title: string; children: ReactNode }): ReactNode {
  const { state, ref } = useRunContext();
  const isOneOfMany = state.tasks.length > 1 || loopOf(state.spec.flow, task.loop).taskFile !== undefined;
  return (
    <article
      className="needs-you-card card stack"
      data-tone={task.status === 'failed' ? 'bad' : 'attention'}
      aria-label={title}
    >
      <div className="needs-you-heading row">
        <h2 className="row">
          <StatusIcon status={task.status === 'failed' ? 'failed' : 'waiting'} />
          {title}
        </h2>
        {isOneOfMany && !isSettled(task) && (
          <div className="row grow">
            <span className="soft grow prose">{taskLabel(task)}</span>
            {!task.step && (
              <QuietButton act={() => api.runs.skip({ ...ref, item: task.key })}>Skip this task</QuietButton>
            )}
          </div>
        )}
      </div>
      <FilesOfTask value={task.key}>{children}</FilesOfTask>
    </article>
  );
}

function QuestionCard({ task, question }: { task: Task; question: Question }): ReactNode {
  const { state } = useRunContext();
  const { kind, text, output, permissions, document, options } = question;
  const [edited] = useDocumentDraft(task);
  const [isEnlarged, setEnlarged] = useState(false);
  const absent = kind === 'blocked' ? absentAgents(state, task) : [];
  const title = absent.some(({ isSignedOut }) => isSignedOut) ? 'An agent needs you to sign in' : QUESTION_TITLES[kind];
  const resolution = options?.[0]?.resolution;
  const heldFiles = resolution && 'files' in resolution ? resolution.files : undefined;
  const form = <AnswerForm task={task} question={question} />;
  const words =
    kind === 'agent' || kind === 'approval' ? (
      <Markdown>{text}</Markdown>
    ) : absent.length > 0 ? (
      <AbsenceWords agents={absent.map(({ agent }) => agent)} text={text} />
    ) : (
      <p className="prose">{untrustedIn(text)?.words ?? text}</p>
    );
  const isDoubted = kind === 'weakened';
  const hasWork = awaitsApproval(task) || (resolution && kind !== 'cannot-check' && kind !== 'unchanged');
  return (
    <Card task={task} title={title}>
      <div className="question" data-has-options={options ? true : undefined}>
        <div className="question-text stack">
          {words}
          {!heldFiles && <MentionedFiles text={text} />}
          {heldFiles ? (
            <HeldFiles task={task} paths={heldFiles} />
          ) : isDoubted ? (
            <DoubtsInBrief question={question} />
          ) : (
            output && <Output label="Output">{output}</Output>
          )}
          {absent.length > 0 && <AgentRemedies agents={absent.map(({ agent }) => agent)} />}
          {permissions?.map((permission) => (
            <Code key={permission}>{permission}</Code>
          ))}
          {document && (
            <DocumentPreview document={{ ...document, text: edited ?? document.text }} isWhole>
              {form}
            </DocumentPreview>
          )}
          {awaitsApproval(task) && <WorkToApprove task={task} />}
        </div>
        <div className="question-answer stack">
          {hasWork && <ReviewButton task={task} />}
          {(kind === 'choice' || isDoubted) && (
            <Button size="small" icon={Columns3} onClick={() => setEnlarged(true)}>
              {isDoubted ? 'See it before and after' : 'Compare side by side'}
            </Button>
          )}
          {form}
        </div>
      </div>
      {isEnlarged && (
        <Dialog title={title} wide onClose={() => setEnlarged(false)}>
          {words}
          {isDoubted && (
            <Scroller label="Before and after" className="needs-you-doubts">
              <DoubtsInFull question={question} />
            </Scroller>
          )}
          {form}
        </Dialog>
      )}
    </Card>
  );
}

function HeldFiles({ task, paths }: { task: Task; paths: string[] }): ReactNode {
  const reasons = new Map(task.leftOut.map(({ path, why }) => [path, why]));
  const isYours = task.question?.kind !== 'left-out';
  return <FileNames files={paths.map((path) => ({ path, why: reasons.get(path) }))} first={12} isYours={isYours} />;
}

function TerminalCard({ task }: { task: Task }): ReactNode {
  const { state, openJob } = useRunContext();
  const job = jobOf(state, task);
  if (!job?.wait) return null;
  const goThere = (): void => {
    openJob(job.id);
    requestAnimationFrame(() => focusTerminal(job.id));
  };
  return (
    <Card task={task} title="The agent is waiting for you">
      <p className="prose">{waitWords(job.label, job.wait)} Its time limits stand still meanwhile.</p>
      <div className="side-actions wrap">
        <Button variant="primary" icon={Keyboard} onClick={goThere}>
          Go to its terminal
        </Button>
      </div>
    </Card>
  );
}

function LimitCard({ task }: { task: Task }): ReactNode {
  const { state, ref } = useRunContext();
  const isOutOfTries = task.retries === 0 && task.phase === 'turn';
  const more = stageOf(state.spec.flow, task).maxVisits;
  return (
    <Card task={task} title={isOutOfTries ? 'Out of tries' : 'It could not go on'}>
      <p className="prose">{task.trouble}</p>
      <MentionedFiles text={task.trouble ?? ''} />
      <div className="side-actions wrap">
        <Button variant="primary" icon={RotateCcw} act={() => api.runs.retry({ ...ref, item: task.key })}>
          {isOutOfTries ? `Allow ${more} more ${more === 1 ? 'try' : 'tries'}` : 'Try again'}
        </Button>
      </div>
    </Card>
  );
}
