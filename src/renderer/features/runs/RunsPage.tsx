import { useQuery } from '@tanstack/react-query';
import { Coffee, History, SearchX, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { RunList } from '../../../core/api/models';
import { contendersOf } from '../../../core/best/group';
import { isActive } from '../../../core/run/state';
import type { RunSummary } from '../../../core/run/summary';
import { countWords } from '../../../core/run/words';
import { showProject } from '../../store/navigation';
import { type Queried, queries, refresh } from '../../store/queries';
import { Button, IconButton } from '../../ui/Button';
import { Select, TextField } from '../../ui/Field';
import { Notice } from '../../ui/Notice';
import { Page } from '../../ui/Page';
import { Empty, Failed, Loading } from '../../ui/Placeholder';
import { VirtualList } from '../../ui/VirtualList';
import { byteWords } from '../../ui/words';
import { DeletedRuns } from './DeletedRuns';
import { deleteRun } from './deleteRun';
import { filterRuns, OUTCOMES } from './filterRuns';
import { oneForEachGroup, RunOrGroupRow } from './GroupRow';
import { RunRow } from './RunRow';

const ROW_HEIGHT = 56;

interface Line {
  run: RunSummary;
  /** It stands for the best of several that the run is one of. */
  isGroup?: boolean;
}

/** The runs of a best of several follow a line for their group. */
function linesOf(runs: RunSummary[]): Line[] {
  return oneForEachGroup(runs).flatMap((run): Line[] =>
    run.contender
      ? [{ run, isGroup: true }, ...contendersOf(runs, run.contender.group).map((each) => ({ run: each }))]
      : [{ run }],
  );
}

export function RunsPage({ project, list }: { project: string; list: Queried<RunList> }): ReactNode {
  const { runs: all = [], unreadable = [] } = list.data ?? {};
  const [damaged] = unreadable;
  const [text, setText] = useState('');
  const [outcome, setOutcome] = useState('');
  const storage = useQuery(queries.storage.read.queryOptions({ input: { project }, refetchOnWindowFocus: true }));
  const reload = (): void => {
    refresh(queries.runs.list.key());
    refresh(queries.storage.read.key());
  };
  const bytes = storage.data?.bytes;
  const total = bytes && Object.values(bytes).reduce((sum, each) => sum + each, 0);
  const lead =
    all.length > 0 && total
      ? `${countWords(all.length, 'run')}, with terminals, prompts and evidence: ${byteWords(total)} on disk.`
      : 'Every run is kept, with its terminals, prompts and evidence.';
  const runLine = (run: RunSummary): ReactNode => (
    <div className="run-line row" data-in-group={run.contender && true}>
      <RunRow run={run} title={run.contender?.name} bytes={bytes?.[run.id]} />
      <IconButton
        label={`Delete ${run.title}`}
        icon={Trash2}
        disabled={isActive(run.status)}
        onClick={() => deleteRun(project, run, reload)}
      />
    </div>
  );
  const row = ({ run, isGroup }: Line): ReactNode => (isGroup ? <RunOrGroupRow run={run} among={all} /> : runLine(run));
  const start = <Button onClick={() => showProject(project)}>Start a run</Button>;
  return (
    <Page title="Runs" lead={lead} layout="fill">
      {damaged && (
        <Notice
          tone="attention"
          action={
            <Button onClick={() => deleteRun(project, { id: damaged.id, title: damaged.id }, reload)}>Delete it</Button>
          }
        >
          {damaged.message}
          {unreadable.length > 1 && `\n${unreadable.length - 1} more could not be read either.`}
        </Notice>
      )}
      {all.length > 0 && (
        <div className="run-filters">
          <TextField label="Find a run" type="search" value={text} onChange={setText} />
          <Select label="Outcome" value={outcome} onChange={setOutcome}>
            <option value="">Any</option>
            {Object.keys(OUTCOMES).map((name) => (
              <option key={name}>{name}</option>
            ))}
          </Select>
        </div>
      )}
      <Rows list={list} lines={list.data && linesOf(filterRuns(all, text, outcome))} row={row}>
        {all.length > 0 ? (
          <Empty icon={SearchX} title="No run matches" />
        ) : (
          <Empty icon={History} title="No runs yet" action={start}>
            Say what should be done, and its run will be listed here.
          </Empty>
        )}
      </Rows>
      {storage.data && <DeletedRuns project={project} storage={storage.data} onChange={reload} />}
    </Page>
  );
}

export function NeedsYouPage({ list }: { list: Queried<RunList> }): ReactNode {
  const all = list.data?.runs ?? [];
  const lines = oneForEachGroup(all.filter((run) => run.needsYou > 0)).map((run) => ({ run }));
  return (
    <Page title="Needs you" lead="Runs that wait for an answer, an approval, a pick or a sign-in." layout="fill">
      <Rows list={list} lines={list.data && lines} row={({ run }) => <RunOrGroupRow run={run} among={all} />}>
        <Empty icon={Coffee} title="Nothing needs you">
          When an agent has a question, it waits here and spends nothing meanwhile.
        </Empty>
      </Rows>
    </Page>
  );
}

/** `children` is the empty state. */
function Rows({
  list,
  lines,
  row,
  children,
}: {
  list: Queried<RunList>;
  lines?: Line[];
  row: (line: Line) => ReactNode;
  children: ReactNode;
}): ReactNode {
  if (list.error)
    return <Failed title="The runs could not be listed" message={list.error.message} onRetry={list.refetch} />;
  if (!lines) return <Loading />;
  if (lines.length === 0) return children;
  return (
    <div className="card run-list" style={{ height: lines.length * ROW_HEIGHT + 2 }}>
      <VirtualList label="Run list" rows={lines} rowHeight={ROW_HEIGHT}>
        {row}
      </VirtualList>
    </div>
  );
}
