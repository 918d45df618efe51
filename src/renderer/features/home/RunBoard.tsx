import { ArrowDown, ArrowUp, Square } from 'lucide-react';
import { lazy, type ReactNode, Suspense } from 'react';
import type { Board } from '../../../core/api/board';
import { needsYouBesidePulls } from '../../../core/run/pulls/listing';
import { isActive } from '../../../core/run/state';
import type { RunSummary } from '../../../core/run/summary';
import { budgetWords, costWords, dollarWords, SHORTAGE_WORDS } from '../../../core/run/words';
import { api } from '../../store/api';
import { showRunOrGroup } from '../../store/navigation';
import { useAction } from '../../store/useAction';
import { useBoard } from '../../store/useBoard';
import { IconButton, QuietButton } from '../../ui/Button';
import { Notice } from '../../ui/Notice';
import { agoWords, folderName } from '../../ui/words';
import { whereWords } from '../away/Whereabouts';
import { PickRow } from '../best/PickRow';
import { PullBoard } from '../pulls/PullBoard';
import { RunBadge } from '../runs/RunBadge';
import './RunBoard.css';

const Questions = lazy(async () => ({ default: (await import('./Questions')).Questions }));

/** Every run that is going or waiting, and every open pull request, in all projects. */
export function RunBoard(): ReactNode {
  const { data: board, error } = useBoard();
  if (error) return <Notice tone="bad">{error}</Notice>;
  if (!board) return null;
  return (
    <>
      {board.runs.length > 0 && <Runs board={board} />}
      <PullBoard pulls={board.pulls} />
    </>
  );
}

function Runs({ board }: { board: Board }): ReactNode {
  const going = board.runs.filter((run) => isActive(run.status));
  const order = going.some((run) => run.queuedFor) && going.length > 1 ? going.map(({ id }) => id) : [];
  return (
    <section className="run-board stack" aria-label="Going and waiting">
      <div className="row">
        <h2 className="grow">Going and waiting</h2>
        <span className="faint">{totalsOf(board)}</span>
      </div>
      <ul className="card rows">
        {board.runs.map((run) => (
          <Row key={run.id} summary={run} order={order} />
        ))}
      </ul>
    </section>
  );
}

function totalsOf({ agents, agentsAtWork, spentTodayUsd, dailyBudgetUsd }: Board): string {
  const budget = dailyBudgetUsd === undefined ? '' : ` of ${budgetWords(dailyBudgetUsd)}`;
  const spent = spentTodayUsd > 0 || budget ? ` · ${dollarWords(spentTodayUsd)}${budget} spent today` : '';
  return `${agentsAtWork} of ${agents} ${agents === 1 ? 'agent' : 'agents'} at work${spent}`;
}

/** `order` has the runs that can be moved, in the order in which they get a free agent. */
function Row({ summary, order }: { summary: RunSummary; order: string[] }): ReactNode {
  const { project, id: run, title, startedAt, settled, total, spend, queuedFor, onlyTends } = summary;
  const at = order.indexOf(run);
  const move = useAction((by: number) =>
    api.board.reorder({ runs: order.toSpliced(at, 1).toSpliced(at + by, 0, run) }),
  );
  if (summary.awaitsPick && summary.contender) return <PickRow project={project} contender={summary.contender} />;
  const facts = [
    folderName(project),
    whereWords(summary),
    queuedFor ? SHORTAGE_WORDS[queuedFor] : `started ${agoWords(startedAt)}`,
    onlyTends ? 'seeing to its pull requests' : total > 1 && `${settled} of ${total} tasks`,
    spend.costUsd !== undefined && costWords(spend),
  ];
  return (
    <li aria-label={title}>
      <div className="home-row row">
        <button type="button" className="grow" onClick={() => showRunOrGroup(summary)}>
          <strong className="truncate">{title}</strong>
          <span className="faint truncate">{facts.filter(Boolean).join(' · ')}</span>
        </button>
        <RunBadge run={summary} />
        {at >= 0 && (
          <>
            <IconButton label="Sooner" icon={ArrowUp} disabled={at === 0} onClick={() => move.run(-1)} />
            <IconButton label="Later" icon={ArrowDown} disabled={at === order.length - 1} onClick={() => move.run(1)} />
          </>
        )}
        <QuietButton icon={Square} act={() => api.runs.stop({ project, run })}>
          Stop
        </QuietButton>
      </div>
      {needsYouBesidePulls(summary) && (
        <Suspense>
          <Questions project={project} run={run} />
        </Suspense>
      )}
    </li>
  );
}
