import type { OnConnectEnd } from '@xyflow/react';
import { type KeyboardEvent, type ReactNode, useMemo, useRef } from 'react';
import { taskLabel } from '../../../core/run/activity';
import { STATUSES } from '../../ui/Status';
import { Canvas } from './Canvas';
import { TaskEdge, type TaskFlowEdge } from './TaskEdge';
import { TaskList } from './TaskList';
import { type GraphTask, TASK_PORTS, type TaskFlowNode, TaskNode } from './TaskNode';
import { TASK_SIZE, type TaskLayout } from './taskLayout';
import { useTaskLayout } from './useTaskLayout';
import './TaskGraph.css';

export type { GraphTask };

const NODE_TYPES = { task: TaskNode };
const EDGE_TYPES = { needs: TaskEdge };
/** A small graph is drawn whole, so that the Tab key reaches every task. */
const DRAWN_WHOLE = 60;
/** When not all of it fits, the view follows the first task with one of these. */
const FOCUS_ORDER = ['running', 'waiting', 'failed', 'todo'] as const;

interface TaskGraphProps {
  tasks: readonly GraphTask[];
  selected?: string;
  /** `undefined` when the background was clicked. */
  onSelect?: (id: string | undefined) => void;
  /** Lets the person drag from a task to one that should wait for it: `id` then needs `needs`. */
  onLink?: (id: string, needs: string) => void;
  /** Puts a remove button on the links of the selected task. */
  onUnlink?: (id: string, needs: string) => void;
}

/** Fills its parent, which needs a height. Past the size that can be drawn, it is a list. */
export function TaskGraph(props: TaskGraphProps): ReactNode {
  const { tasks, selected, onSelect } = props;
  const layout = useTaskLayout(tasks);
  if (layout) return <Drawing {...props} layout={layout} />;
  return (
    <div className="task-graph-list headed">
      <p className="faint">{tasks.length.toLocaleString('en')} tasks are too many to draw, so they are listed.</p>
      <TaskList tasks={tasks} selected={selected} onSelect={(id) => onSelect?.(id)} />
    </div>
  );
}

function Drawing({
  tasks,
  layout,
  selected,
  onSelect,
  onLink,
  onUnlink,
}: TaskGraphProps & { layout: TaskLayout }): ReactNode {
  // React Flow redraws only the nodes whose objects are new.
  const drawn = useRef(new Map<string, TaskFlowNode>());
  const nodes = useMemo(() => {
    const next = tasks.flatMap((task) => {
      const position = layout.positions.get(task.id);
      return position ? nodeOf(task, position, task.id === selected, drawn.current.get(task.id)) : [];
    });
    drawn.current = new Map(next.map((node) => [node.id, node]));
    return next;
  }, [tasks, layout, selected]);

  // A run changes its tasks all the time but has no implied links, so its edges are not made anew.
  const implying = tasks.some((task) => task.implied?.length) ? tasks : undefined;
  const edges = useMemo(() => {
    const implied = new Map(implying?.map((task) => [task.id, task.implied]));
    return layout.links.map(([target, source]): TaskFlowEdge => {
      const isImplied = implied.get(target)?.includes(source) ?? false;
      const isNear = source === selected || target === selected;
      return {
        id: JSON.stringify([source, target]),
        type: 'needs',
        source,
        target,
        className: `${isNear ? 'task-link-near' : ''} ${isImplied ? 'task-link-implied' : ''}`,
        data: isNear && !isImplied && onUnlink ? { onRemove: () => onUnlink(target, source) } : undefined,
      };
    });
  }, [implying, layout, selected, onUnlink]);

  const chosen = selected === undefined ? undefined : layout.positions.get(selected);
  const reveal = useMemo(() => chosen && { ...chosen, ...TASK_SIZE }, [chosen]);

  const selectByKey = (event: KeyboardEvent): void => {
    const { key, target } = event;
    const id = target instanceof HTMLElement ? target.dataset.id : undefined;
    if (id === undefined || (key !== 'Enter' && key !== ' ')) return;
    // Selecting may move the focus into a field, which must not get this key.
    event.preventDefault();
    onSelect?.(id);
  };
  // The whole card takes a link, since its dot is a small mark to hit.
  const linkToCard: OnConnectEnd = ({ target }, { isValid, fromNode, fromHandle }) => {
    const id = target instanceof Element ? target.closest<HTMLElement>('.react-flow__node')?.dataset.id : undefined;
    if (isValid || !fromNode || id === undefined || id === fromNode.id) return;
    if (fromHandle?.type === 'source') onLink?.(id, fromNode.id);
    else onLink?.(fromNode.id, id);
  };
  const lead = FOCUS_ORDER.map((status) => nodes.find(({ data }) => data.task.status === status)).find(Boolean);

  return (
    <Canvas
      aria-label="Task graph"
      data-large={tasks.length > DRAWN_WHOLE}
      nodes={nodes}
      edges={edges}
      nodeTypes={NODE_TYPES}
      edgeTypes={EDGE_TYPES}
      bounds={{ x: 0, y: 0, width: layout.width, height: layout.height }}
      focus={lead && { ...lead.position, ...TASK_SIZE }}
      reveal={reveal}
      miniMapClass={toneOf}
      onlyRenderVisibleElements={tasks.length > DRAWN_WHOLE}
      nodesConnectable={onLink !== undefined}
      connectionRadius={30}
      isValidConnection={({ source, target }) => source !== target}
      onConnect={({ source, target }) => onLink?.(target, source)}
      onConnectEnd={linkToCard}
      onNodeClick={(_, node) => onSelect?.(node.id)}
      onPaneClick={() => onSelect?.(undefined)}
      onKeyDown={selectByKey}
    />
  );
}

function toneOf(node: TaskFlowNode): string {
  return STATUSES[node.data.task.status].tone;
}

function nodeOf(
  task: GraphTask,
  position: TaskFlowNode['position'],
  selected: boolean,
  old?: TaskFlowNode,
): TaskFlowNode {
  const ariaLabel = `${taskLabel(task)}: ${task.note ?? STATUSES[task.status].word}`;
  const isSame = old?.position === position && old.selected === selected && old.ariaLabel === ariaLabel;
  if (isSame && old.data.task.status === task.status) return old;
  return {
    id: task.id,
    type: 'task',
    data: { task },
    position,
    selected,
    ariaLabel,
    ariaRole: 'button',
    handles: TASK_PORTS,
    measured: TASK_SIZE,
    ...TASK_SIZE,
  };
}
