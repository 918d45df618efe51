import { Columns3, Keyboard, RotateCcw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { untrustedIn } from '../../../../core/api/trust';
import { loopOf, stageOf } from '../../../../core/flow/flow';
import { itemLabel } from '../../../../core/run/activity';
import { needsBudget } from '../../../../core/run/budget';
import { type Item, isSettled, type Question, sessionOf, waitOf } from '../../../../core/run/state';
import { QUESTION_TITLES, waitWords } from '../../../../core/run/words';
import { api } from '../../../store/api';
import { useAction } from '../../../store/useAction';
import { Button } from '../../../ui/Button';
import { Dialog } from '../../../ui/Dialog';
import { Few } from '../../../ui/Few';
import { Markdown } from '../../../ui/Markdown';
import { Code, Output } from '../../../ui/Output';
import { Scroller } from '../../../ui/Scroller';
import { StatusIcon } from '../../../ui/Status';
import { awaitsApproval } from '../../changes/ItemChanges';
import { ReviewButton } from '../../changes/ReviewButton';
import { DoubtsInBrief, DoubtsInFull } from '../../proof/Doubts';
import { focusTerminal } from '../../terminal/typing';
import { useRunContext } from '../context';
import { AgentRemedies, absentAgents } from './AgentRemedies';
import { AnswerForm } from './AnswerForm';
import { BudgetCard } from './BudgetCard';
import { DocumentPreview } from './Documents';
import { FileNames } from './FileNames';
import { useDocumentDraft } from './useDocumentDraft';
import './NeedsYou.css';

/** A card for a used-up budget, for each open question, and for each task that gave up. */
export function NeedsYou({ first = 3 }: { first?: number }): ReactNode {
  const { state, isReadOnly } = useRunContext();
  const items = [
    ...state.items.filter((item) => waitOf(state, item)),
    ...state.items.filter((item) => item.question),
    ...state.items.filter((item) => item.status === 'failed'),
  ];
  if (isReadOnly) return null;
  const lacksBudget = needsBudget(state);
  if ((items.length === 0 && !lacksBudget) || state.discarded || state.status === 'stopped') return null;
  return (
    <section className="needs-you" aria-label="Needs you">
      {lacksBudget && <BudgetCard />}
      <Few rows={items} first={first}>
        {(item) =>
          item.question ? (
            <QuestionCard key={item.key} item={item} question={item.question} />
          ) : waitOf(state, item) ? (
            <TerminalCard key={item.key} item={item} />
          ) : (
            <LimitCard key={item.key} item={item} />
          )
        }
      </Few>
    </section>
  );
}

function Card({ item, title, children }: { item: Item; title: string; children: ReactNode }): ReactNode {
  const { state, ref } = useRunContext();
  const isOneOfMany = state.items.length > 1 || loopOf(state.spec.flow, item.loop).taskFile !== undefined;
  const skip = useAction(() => api.runs.skip({ ...ref, item: item.key }));
  return (
    <article
      className="needs-you-card card stack"
      data-tone={item.status === 'failed' ? 'bad' : 'attention'}
      aria-label={title}
    >
      <div>
        <h2 className="row">
          <StatusIcon status={item.status === 'failed' ? 'failed' : 'waiting'} />
          {title}
        </h2>
        {isOneOfMany && !isSettled(item) && (
          <div className="row">
            <span className="faint grow truncate">{itemLabel(item)}</span>
            {!item.step && (
              <Button variant="ghost" size="small" busy={skip.busy} onClick={() => skip.run()}>
                Skip this task
              </Button>
            )}
          </div>
        )}
      </div>
      {children}
    </article>
  );
}

function QuestionCard({ item, question }: { item: Item; question: Question }): ReactNode {
  const { state } = useRunContext();
  const { kind, text, output, permissions, document, options } = question;
  const [edited] = useDocumentDraft(item);
  const [isEnlarged, setEnlarged] = useState(false);
  const absent = kind === 'blocked' ? absentAgents(state, item) : [];
  const title = absent.some(({ isSignedOut }) => isSignedOut) ? 'An agent needs you to sign in' : QUESTION_TITLES[kind];
  const resolution = options?.[0]?.resolution;
  const form = <AnswerForm item={item} question={question} />;
  const words =
    kind === 'agent' || kind === 'approval' ? (
      <Markdown>{text}</Markdown>
    ) : (
      <p className="prose">{untrustedIn(text)?.words ?? text}</p>
    );
  const isDoubted = kind === 'weakened';
  const hasWork = awaitsApproval(item) || (resolution && kind !== 'cannot-check' && kind !== 'unchanged');
  return (
    <Card item={item} title={title}>
      {words}
      {resolution && 'files' in resolution ? (
        <HeldFiles item={item} paths={resolution.files} />
      ) : isDoubted ? (
        <DoubtsInBrief question={question} />
      ) : (
        output && <Output label="Output">{output}</Output>
      )}
      {absent.length > 0 && <AgentRemedies agents={absent.map(({ agent }) => agent)} />}
      {permissions?.map((permission) => (
        <Code key={permission}>{permission}</Code>
      ))}
      {document && <DocumentPreview document={{ ...document, text: edited ?? document.text }}>{form}</DocumentPreview>}
      {hasWork && <ReviewButton item={item} />}
      {(kind === 'choice' || isDoubted) && (
        <Button size="small" icon={Columns3} onClick={() => setEnlarged(true)}>
          {isDoubted ? 'See it before and after' : 'Compare side by side'}
        </Button>
      )}
      {form}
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

function HeldFiles({ item, paths }: { item: Item; paths: string[] }): ReactNode {
  const reasons = new Map(item.leftOut.map(({ path, why }) => [path, why]));
  return <FileNames files={paths.map((path) => ({ path, why: reasons.get(path) }))} />;
}

function TerminalCard({ item }: { item: Item }): ReactNode {
  const { state, openSession } = useRunContext();
  const session = sessionOf(state, item);
  if (!session?.wait) return null;
  const goThere = (): void => {
    openSession(session.id);
    requestAnimationFrame(() => focusTerminal(session.id));
  };
  return (
    <Card item={item} title="The agent is waiting for you">
      <p className="prose">{waitWords(session.label, session.wait)} Its time limits stand still meanwhile.</p>
      <div className="side-actions">
        <Button variant="primary" icon={Keyboard} onClick={goThere}>
          Go to its terminal
        </Button>
      </div>
    </Card>
  );
}

function LimitCard({ item }: { item: Item }): ReactNode {
  const { state, ref } = useRunContext();
  const retry = useAction(() => api.runs.retry({ ...ref, item: item.key }));
  const isOutOfTries = item.attempts === 0 && item.phase === 'turn';
  const more = stageOf(state.spec.flow, item).maxVisits;
  return (
    <Card item={item} title={isOutOfTries ? 'Out of tries' : 'It could not go on'}>
      <p className="prose">{item.trouble}</p>
      <div className="side-actions">
        <Button variant="primary" icon={RotateCcw} busy={retry.busy} onClick={() => retry.run()}>
          {isOutOfTries ? `Allow ${more} more ${more === 1 ? 'try' : 'tries'}` : 'Try again'}
        </Button>
      </div>
    </Card>
  );
}
