import { CircleDot, Network, Pencil, Workflow } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import type { Loop } from '../../../../core/flow/flow';
import { issueQueryOf, queryWords } from '../../../../core/formats/tasks/issues/query';
import { findTask } from '../../../../core/run/state';
import { taskKey } from '../../../../core/run/task';
import { showTaskFile } from '../../../store/composer';
import { QuietButton } from '../../../ui/Button';
import { Badge } from '../../../ui/Status';
import { FileActions } from '../../files/FileActions';
import { FlowGraph } from '../../graph/FlowGraph';
import { LoopsGraph } from '../../graph/LoopsGraph';
import { TaskGraph } from '../../graph/TaskGraph';
import { useRunContext } from '../context';
import { flowProgress } from '../flowProgress';
import { graphTasks } from '../taskLook';
import { Pane } from './Pane';
import type { Sizing } from './usePanes';

interface GraphPaneProps {
  sizing: Sizing;
  /** The loop whose tasks are shown in place of the flow. */
  openedLoop?: string;
  onOpenLoop: (key: string | undefined) => void;
}

export function GraphPane({ sizing, openedLoop, onOpenLoop }: GraphPaneProps): ReactNode {
  const { state, ref, isReadOnly } = useRunContext();
  const { flow } = state.spec;
  const withTasks = flow.loops.filter((loop) => loop.taskFile);
  const opened = withTasks.find((loop) => loop.key === openedLoop);
  // A flow's own task files are run with the flow, not as task graphs.
  const ownFile = flow.folder ? undefined : opened?.taskFile;
  const query = issueQueryOf(opened?.taskFile);
  const FlowOutline = flow.loops.length > 1 ? LoopsGraph : FlowGraph;
  const round = state.round > 1 && <Badge tone="info">Round {state.round}</Badge>;

  const heading =
    withTasks.length === 0 ? (
      <div className="row grow">
        <h2>Flow</h2>
        {round}
        <span className="faint truncate">{flow.description}</span>
      </div>
    ) : (
      <div className="row grow pane-views">
        <QuietButton icon={Workflow} aria-pressed={!opened} onClick={() => onOpenLoop(undefined)}>
          Flow
        </QuietButton>
        <QuietButton
          icon={Network}
          aria-pressed={opened !== undefined}
          onClick={() => onOpenLoop((opened ?? withTasks[0])?.key)}
        >
          Task graph
        </QuietButton>
        {round}
        <span className="faint truncate">{query ? queryWords(query) : opened?.taskFile}</span>
        {opened?.taskFile && !query && <FileActions project={ref.project} path={opened.taskFile} />}
        {ownFile && !isReadOnly && (
          <QuietButton icon={query ? CircleDot : Pencil} onClick={() => showTaskFile(ref.project, ownFile)}>
            {query ? 'Show the issues' : 'Edit tasks'}
          </QuietButton>
        )}
      </div>
    );

  return (
    <Pane label="Graph" heading={heading} sizing={sizing}>
      {opened ? (
        <LiveTasks key={opened.key} loop={opened} />
      ) : (
        <FlowOutline flow={flow} progress={flowProgress(state)} onOpenLoop={(loop) => onOpenLoop(loop.key)} />
      )}
    </Pane>
  );
}

function LiveTasks({ loop: { key } }: { loop: Loop }): ReactNode {
  const { state, openedTask, openTask } = useRunContext();
  const tasks = useMemo(
    () =>
      graphTasks(
        state,
        state.tasks.filter((task) => task.loop === key),
      ),
    [state, key],
  );
  const selected = openedTask === undefined ? undefined : findTask(state, openedTask);
  return (
    <TaskGraph
      tasks={tasks}
      selected={selected?.loop === key ? selected.id : undefined}
      onSelect={(id) => openTask(id === undefined ? undefined : taskKey(key, id))}
    />
  );
}
