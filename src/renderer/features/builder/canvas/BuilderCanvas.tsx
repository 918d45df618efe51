import { type FinalConnectionState, Panel, useReactFlow, type XYPosition } from '@xyflow/react';
import { Keyboard, WandSparkles, Workflow } from 'lucide-react';
import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import { edit, isReadable, select, showPanel, useBuilder } from '../../../store/builder';
import { positionOf } from '../../../store/selection';
import { Button, IconButton } from '../../../ui/Button';
import { Dialog } from '../../../ui/Dialog';
import { isFocusFree } from '../../../ui/focus';
import { Notice } from '../../../ui/Notice';
import { Empty } from '../../../ui/Placeholder';
import { FittedFlow } from '../../graph/Canvas';
import { focusCanvas, setLinked } from './actions';
import { Dragging } from './Dragging';
import { EditableCard } from './EditableCard';
import { edgesOf, nodesOf } from './graph';
import { KEY_WORDS, onCanvasKey } from './keys';
import { boundsOf, type Card, cardAt, cardsOf, depthIn, refitView, rowRect, useView } from './layout';
import { tidy } from './positions';
import './BuilderCanvas.css';

const NODE_TYPES = { card: EditableCard };
const miniMapClass = (): string => '';
const selectNothing = (): void => select({});
const selectLink = (_: unknown, { source, target }: { source: string; target: string }): void =>
  select({ loop: target, from: source });

/** A line may end anywhere on a card or a stage: nobody should have to hit a handle. */
function endLine(cards: Card[], { fromHandle }: FinalConnectionState, point: XYPosition): void {
  const card = cardAt(cards, point);
  if (!card || !fromHandle) return;
  const { nodeId: loop, id } = fromHandle;
  if (id === 'out') {
    if (card.key !== loop) setLinked(loop, card.key, true);
    return;
  }
  const stage = card.stages[Number(id?.split(':')[1])];
  const target = card.stages[Math.max(0, Math.floor(depthIn(card, point)))];
  if (card.key !== loop || !stage || !target) return;
  edit({ kind: 'set', loop, stage, key: 'on_fail', value: target === stage ? undefined : target });
  select({ loop, stage });
}

/** Plain JSON that keeps its identity for as long as it holds the same. */
function useSame<Value>(value: Value): Value {
  const text = JSON.stringify([value]);
  return useMemo(() => JSON.parse(text)[0] ?? undefined, [text]);
}

export function BuilderCanvas(): ReactNode {
  const outline = useBuilder((state) => state.outline);
  const selection = useBuilder((state) => state.selection);
  const isLocked = !useBuilder(isReadable);
  const { isHeld, refit } = useView();
  const { screenToFlowPosition, fitView } = useReactFlow();
  const cards = useMemo(() => cardsOf(outline), [outline]);
  const nodes = useMemo(() => nodesOf(outline, cards), [outline, cards]);
  const edges = useSame(edgesOf(outline, selection));
  useEffect(() => refitView, []);

  const at = positionOf(outline, selection);
  const card = cards[at.loop];
  const reveal = useSame(card && rowRect(card, at.stage));

  // The focus goes with the selection, also when the element that had it is gone.
  const hasFocus = useRef(false);
  useEffect(() => {
    const frame = requestAnimationFrame(() => {
      const active = document.activeElement;
      if (hasFocus.current && (isFocusFree() || active?.matches('.builder-part, .builder-canvas'))) focusCanvas();
    });
    return () => cancelAnimationFrame(frame);
  }, [selection, nodes]);
  useEffect(() => {
    const note = ({ target }: Event): void => {
      if (target instanceof Element && target.matches('[data-parked]')) return;
      hasFocus.current = target instanceof Element && target.closest('.builder-canvas') !== null;
    };
    document.addEventListener('focusin', note);
    return () => document.removeEventListener('focusin', note);
  }, []);

  return (
    <section
      className="builder-canvas card"
      aria-label="Canvas"
      tabIndex={-1}
      data-builder-part
      onKeyDown={(event) => onCanvasKey(event, () => void fitView({ maxZoom: 1 }))}
    >
      <FittedFlow
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_TYPES}
        nodesFocusable={false}
        nodesConnectable
        connectOnClick={false}
        connectionRadius={0}
        panOnScroll
        bounds={boundsOf(cards)}
        focus={cards[0]}
        reveal={reveal}
        refit={refit}
        isHeld={isHeld}
        miniMapClass={miniMapClass}
        onPaneClick={selectNothing}
        onEdgeClick={selectLink}
        onConnectEnd={(event, line) =>
          'clientX' in event && endLine(cards, line, screenToFlowPosition({ x: event.clientX, y: event.clientY }))
        }
      >
        <Dragging />
        <Tools hasFailureRoute={nodes.some(({ data }) => data.routes.some(({ kind }) => kind === 'failure'))} />
      </FittedFlow>
      {cards.length === 0 && (
        <Empty icon={Workflow} title="Drag a loop here, or click one">
          A flow is loops, one after another. Try Plan, then Build, then Review and fix.
        </Empty>
      )}
      {isLocked && (
        <Notice
          tone="attention"
          action={
            <Button size="small" onClick={() => showPanel('yaml')}>
              Show the YAML
            </Button>
          }
        >
          The YAML has a mistake. This is the flow as it was before.
        </Notice>
      )}
    </section>
  );
}

function Tools({ hasFailureRoute }: { hasFailureRoute: boolean }): ReactNode {
  const [showsKeys, setShowsKeys] = useState(false);
  return (
    <Panel position="bottom-left" className="builder-tools">
      <IconButton label="Tidy the layout" icon={WandSparkles} onClick={tidy} />
      <IconButton label="Keys" icon={Keyboard} onClick={() => setShowsKeys(true)} />
      {hasFailureRoute && <span className="builder-legend row faint">if it fails</span>}
      {showsKeys && (
        <Dialog title="Keys on the canvas" onClose={() => setShowsKeys(false)}>
          <dl className="builder-keys">
            {KEY_WORDS.flatMap(([keys, words]) => [<dt key={keys}>{keys}</dt>, <dd key={words}>{words}</dd>])}
          </dl>
        </Dialog>
      )}
    </Panel>
  );
}
