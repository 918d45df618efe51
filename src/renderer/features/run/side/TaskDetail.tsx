import { ChevronLeft, FileDiff, RotateCcw, SkipForward } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { loopOf } from '../../../../core/flow/flow';
import { itemLabel } from '../../../../core/run/activity';
import { refusalOf } from '../../../../core/run/commands';
import { type Item, isSettled, prerequisitesOf, type Session } from '../../../../core/run/state';
import { spendOf, toolsOf } from '../../../../core/run/summary';
import { costWords, toolWords } from '../../../../core/run/words';
import { isPrivate } from '../../../../core/run/work';
import { api } from '../../../store/api';
import { useAction } from '../../../store/useAction';
import { Button } from '../../../ui/Button';
import { Few } from '../../../ui/Few';
import { Output } from '../../../ui/Output';
import { Section } from '../../../ui/Page';
import { StatusBadge } from '../../../ui/Status';
import { statWords } from '../../../ui/words';
import { ChangesDialog } from '../../changes/ChangesDialog';
import { Proofs } from '../../proof/Proofs';
import { useRunContext } from '../context';
import { itemLook } from '../itemLook';
import { placeWords } from '../places';
import { sessionName, TRIAL_NAMES } from '../sessionWords';
import { CommitLine } from './CommitLine';
import { ItemLine } from './ItemLine';
import { LeftOutFiles } from './LeftOutFiles';
import { SessionLine } from './SessionLine';
import { StageNotes } from './StageNotes';
import { UnlandedWork } from './UnlandedWork';

export function TaskDetail({ item }: { item: Item }): ReactNode {
  const { state, openItem } = useRunContext();
  const [showsDiff, setShowsDiff] = useState(false);
  const openDiff = (): void => setShowsDiff(true);
  const { status, note } = itemLook(state, item);
  const sessions = state.sessions.filter((session) => session.item === item.key);
  const spend = spendOf(sessions);
  const tools = toolWords(toolsOf(sessions));
  const awaited = item.status === 'todo' ? prerequisitesOf(state, item).filter((need) => !isSettled(need)) : [];
  const { stages } = loopOf(state.spec.flow, item.loop);
  const opinion = stages.find(({ isOpinion }) => isOpinion)?.name;
  const hasStages = state.spec.flow.folder !== undefined || stages.length > (opinion ? 2 : 1);
  const changes = (
    <Button variant="ghost" size="small" icon={FileDiff} onClick={openDiff}>
      View changes
    </Button>
  );

  return (
    <div className="side-page stack">
      <div className="stack task-heading">
        {state.items.length > 1 && (
          <Button variant="ghost" size="small" icon={ChevronLeft} onClick={() => openItem(undefined)}>
            All tasks
          </Button>
        )}
        <h2 className="prose">{itemLabel(item)}</h2>
        <div className="row">
          <StatusBadge status={status}>{note}</StatusBadge>
          <span className="faint grow">{spend.costUsd !== undefined && costWords(spend)}</span>
          <Actions item={item} />
        </div>
      </div>
      {item.text.trim() && item.text.trim() !== item.title && <Output label="The task">{item.text}</Output>}
      <Proofs items={[item]} />
      {item.branch && !item.step && <UnlandedWork item={item} branch={item.branch} onView={openDiff} />}
      {awaited.length > 0 && (
        <Section title="Waits for">
          <Few rows={awaited}>{(need) => <ItemLine key={need.key} item={need} />}</Few>
        </Section>
      )}
      {!item.evidence && item.status === 'failed' && (
        <Section title="Why it failed">
          <p className="prose">{item.trouble}</p>
        </Section>
      )}
      {item.evidence && !isSettled(item) && (
        <Section title="Why it was sent back">
          <p className="prose">{item.trouble ?? item.evidence.reason}</p>
          {item.evidence.output && <Output label="Evidence">{item.evidence.output}</Output>}
        </Section>
      )}
      {hasStages && <StageNotes item={item} />}
      {item.summary && !hasStages && (
        <Section title="Reflection">
          <p className="prose">{item.summary}</p>
        </Section>
      )}
      {item.commits.length > 0 && (
        <Section title={isPrivate(state) ? 'What landed' : 'Commits'} extra={changes}>
          <Few rows={item.commits}>{(commit) => <CommitLine key={commit.id} commit={commit} onOpen={openDiff} />}</Few>
          <p className="faint">
            {[item.stat && statWords(item.stat), placeWords(state, item)].filter(Boolean).join(' · ')}
          </p>
        </Section>
      )}
      <LeftOutFiles items={[item]} />
      {tools && (
        <Section title="Tools used">
          <p>{tools}</p>
        </Section>
      )}
      {sessions.length > 0 && (
        <Section title="Attempts">
          <Few rows={sessions} first={10}>
            {(session) => <SessionLine key={session.id} session={session} title={attemptTitle(session, opinion)} />}
          </Few>
        </Section>
      )}
      {showsDiff && <ChangesDialog item={item} onClose={() => setShowsDiff(false)} />}
    </div>
  );
}

/** `opinion` is the stage that gives a second opinion. */
function attemptTitle(session: Session, opinion: string | undefined): string {
  const name = sessionName(session);
  if (session.kind === 'turn')
    return `${session.stage === opinion ? 'Second opinion' : `Try ${session.visit}`} · ${name}`;
  if (session.trial) return `Check, ${TRIAL_NAMES[session.trial]} · ${name}`;
  return session.kind === 'check' ? `Check · ${name}` : name;
}

function Actions({ item: { key: item } }: { item: Item }): ReactNode {
  const { state, ref, isReadOnly } = useRunContext();
  const retry = useAction(() => api.runs.retry({ ...ref, item }));
  const skip = useAction(() => api.runs.skip({ ...ref, item }));
  if (state.discarded || isReadOnly) return null;
  return (
    <>
      {!refusalOf(state, { type: 'item-retried', item }) && (
        <Button size="small" icon={RotateCcw} busy={retry.busy} onClick={() => retry.run()}>
          Retry
        </Button>
      )}
      {state.items.length > 1 && !refusalOf(state, { type: 'item-skipped', item }) && (
        <Button
          size="small"
          icon={SkipForward}
          title="Leave this task out, and go on with the rest"
          busy={skip.busy}
          onClick={() => skip.run()}
        >
          Skip
        </Button>
      )}
    </>
  );
}
