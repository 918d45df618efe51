import type { Values } from '../../../../core/builder/draft';
import { type Loop, loopOf } from '../../../../core/flow/flow';
import { runsStages } from '../../../../core/flow/source';
import { messageOf } from '../../../../core/problem';
import { edit, replaceDraft, select, useBuilder } from '../../../store/builder';
import { addedPlace, positionOf, stageNames } from '../../../store/selection';
import { toast } from '../../../ui/Toasts';
import { loopAround, type Piece } from '../pieces';
import { type Dragged, following, type Slot } from './drops';
import { cardsOf, holdView } from './layout';
import { keepingPlaces, type Landing, landingAt, swapping } from './positions';
import { adding, changingSource, connecting, deleting, disconnecting, moving, rewire, type Step } from './wiring';

function restructure(...steps: Step[]): void {
  try {
    replaceDraft(rewire(useBuilder.getState().draft, [keepingPlaces, ...steps]));
  } catch (error) {
    toast(messageOf(error));
  }
}

function selectingNew(act: () => void): void {
  const before = useBuilder.getState().outline;
  act();
  const added = addedPlace(before, useBuilder.getState().outline);
  if (added) select(added);
}

/** A stage that only judges sends failures back to the last one that could mend them. */
function fitted(stage: Values, loop: Loop, index: number): Values {
  if (!runsStages(loop)) return { name: stage.name };
  const judges = stage.check || stage.approve || stage.findings;
  const mender = loop.stages.slice(0, index).findLast(({ agent, readOnly }) => agent && !readOnly);
  return judges && mender ? { ...stage, on_fail: mender.name } : stage;
}

function add(piece: Piece, slot: Slot, landing?: Landing): void {
  const { outline } = useBuilder.getState();
  if (!('loop' in slot)) {
    const loop = 'loop' in piece ? piece.loop : loopAround(piece.stage);
    restructure(...adding(outline, loop, slot), ...(landing ? [landingAt(outline, landing)] : []));
  } else if ('stage' in piece)
    edit({ kind: 'add-stage', ...slot, values: fitted(piece.stage, loopOf(outline.flow, slot.loop), slot.index) });
}

/** Without a `slot`, a loop keeps its links and only moves. */
export function place(dragged: Dragged, slot?: Slot, landing?: Landing): void {
  const { outline } = useBuilder.getState();
  if (landing) holdView();
  if ('piece' in dragged) {
    selectingNew(() => add(dragged.piece, slot ?? {}, landing));
    return;
  }
  select(dragged);
  if (slot && 'loop' in slot) {
    const isDown = slot.loop === dragged.loop && slot.index > positionOf(outline, dragged).stage;
    selectingNew(() => edit({ kind: 'move', ...dragged, into: slot.loop, index: slot.index - Number(isDown) }));
  } else if (landing)
    restructure(...(slot ? moving(outline, dragged.loop, slot) : []), landingAt(outline, landing, dragged.loop));
}

/** After what is selected or, failing that, at the end. */
export function addAtSelection(piece: Piece): void {
  const { outline, selection } = useBuilder.getState();
  const cards = cardsOf(outline);
  const at = positionOf(outline, selection);
  const card = cards.at(at.loop);
  if (!card) place({ piece }, {});
  else if (selection.from) place({ piece }, { from: selection.from, to: card.key });
  else if ('loop' in piece) place({ piece }, following(cards, card).slot);
  else place({ piece }, { loop: card.key, index: at.stage + 1 || card.stages.length });
}

export function shiftSelection(across: number, down: number): void {
  const {
    outline,
    selection: { loop, stage },
  } = useBuilder.getState();
  if (loop === undefined) return;
  const at = positionOf(outline, { loop, stage });
  const { loops } = outline.flow;
  if (stage !== undefined) {
    const into = loops[at.loop + across]?.key;
    if (into === undefined) return;
    const index = Math.min(stageNames(outline, into).length, Math.max(0, at.stage + (down > 0 ? 2 : down)));
    place({ loop, stage }, { loop: into, index });
    return;
  }
  const feederOf = (key?: string): string | undefined => loops.find((each) => each.key === key)?.fedBy.at(-1);
  const followerOf = (key = ''): string | undefined => loops.find(({ fedBy }) => fedBy.includes(key))?.key;
  const [to, from] = [feederOf(loop), followerOf(loop)];
  if (across < 0 && to) restructure(...moving(outline, loop, { from: feederOf(to), to }), swapping(outline, loop, to));
  if (across > 0 && from)
    restructure(...moving(outline, loop, { from, to: followerOf(from) }), swapping(outline, loop, from));
}

export function setLinked(from: string, to: string, isLinked: boolean): void {
  restructure((isLinked ? connecting : disconnecting)(from, to));
}

export function setSource(loop: string, source: string): void {
  restructure(...changingSource(useBuilder.getState().outline, loop, source));
}

export function duplicateSelection(): void {
  const { loop, stage, from } = useBuilder.getState().selection;
  if (loop !== undefined && !from) selectingNew(() => edit({ kind: 'duplicate', loop, stage }));
}

export function deleteSelection(): void {
  const { loop, stage, from } = useBuilder.getState().selection;
  if (loop === undefined) return;
  if (from) {
    setLinked(from, loop, false);
    select({ loop });
  } else if (stage === undefined) restructure(...deleting(useBuilder.getState().outline, loop));
  else edit({ kind: 'delete', loop, stage });
}

export function focusCanvas(): void {
  const canvas = document.querySelector<HTMLElement>('.builder-canvas');
  (canvas?.querySelector<HTMLElement>('.builder-part[tabindex="0"]') ?? canvas)?.focus({ preventScroll: true });
}
