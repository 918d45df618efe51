import { create } from 'zustand';
import type { OpenedDraft } from '../../core/api/builder';
import {
  afterSave,
  type Draft,
  type DraftProblem,
  type Edit,
  type FlowOutline,
  newDraft,
  type Place,
} from '../../core/builder/draft';
import { applyEdit } from '../../core/builder/edit';
import { inspect } from '../../core/builder/inspect';
import { messageOf } from '../../core/problem';
import { toast } from '../ui/Toasts';
import { api } from './api';
import { getDraft, setDraft } from './drafts';
import { type BuilderTarget, showBuilder, useNavigation } from './navigation';
import { followSelection, type Selection } from './selection';

const UNDO_STEPS = 200;
/** Typing that pauses for longer than this is undone separately. */
const PAUSE_MS = 1500;

export type PanelTab = 'prompt' | 'yaml' | 'problems';

interface Step {
  draft: Draft;
  selection: Selection;
}

/** What is kept of unsaved work. */
interface Kept {
  /** What is on disk, as far as the builder knows. */
  opened: OpenedDraft;
  draft: Draft;
  /** The latest draft whose text was valid YAML. It is `draft` itself unless that is being mended. */
  readable: Draft;
}

export interface BuilderState extends Kept {
  target?: BuilderTarget;
  /** Of `readable`. */
  outline: FlowOutline;
  problems: DraftProblem[];
  selection: Selection;
  /** Asks the inspector or an editor to put the cursor there. Each request is a new object. */
  wanted?: Partial<Pick<DraftProblem, 'field' | 'line' | 'promptLine'>>;
  panel: PanelTab;
  past: Step[];
  future: Step[];
  /** The field that the latest step was typed into, and when. */
  typing?: { field: string; at: number };
}

const BLANK = newDraft('new');

export const useBuilder = create<BuilderState>()(() =>
  stateOf({ opened: { draft: BLANK }, draft: BLANK, readable: BLANK }),
);

function stateOf(kept: Kept): BuilderState {
  const readable = [kept.draft, kept.readable].find((each) => inspect(each).outline) ?? BLANK;
  const outline = inspect(readable).outline as FlowOutline;
  const panel = readable === kept.draft ? 'prompt' : 'yaml';
  return {
    ...kept,
    readable,
    outline,
    problems: inspect(kept.draft).problems,
    selection: {},
    panel,
    past: [],
    future: [],
  };
}

export function keyOf({ project, kind, name = '' }: BuilderTarget): string {
  return `builder:${project}:${kind}:${name}`;
}

export function isUnsaved({ draft, opened }: Kept): boolean {
  return draft !== opened.draft && JSON.stringify(draft) !== JSON.stringify(opened.draft);
}

/** A new flow has none until it is touched. */
export function problemCount({ draft, opened, problems }: Kept & { problems: unknown[] }): number {
  return draft === opened.draft && !opened.base ? 0 : problems.length;
}

/** False while the text is not valid YAML. The canvas then shows the flow as it last was. */
export function isReadable({ draft, readable }: Kept): boolean {
  return draft === readable;
}

function update(change: Partial<BuilderState>): void {
  useBuilder.setState(change);
  const { target, opened, draft, readable } = useBuilder.getState();
  const kept = { opened, draft, readable };
  if (target) setDraft(keyOf(target), isUnsaved(kept) ? kept : undefined);
}

/** Unsaved work comes back. It keeps the version that it began from, so that a save notices what changed meanwhile. */
export async function openBuilder(target: BuilderTarget): Promise<void> {
  const onDisk = await api.builder.open(target).catch((error) => {
    const kept = getDraft<Kept>(keyOf(target));
    if (!kept) throw error;
    return kept.opened;
  });
  const state = useBuilder.getState();
  const kept = getDraft<Kept>(keyOf(target));
  const opened = kept ? { ...kept.opened, run: onDisk.run } : onDisk;
  const isOpen =
    state.target && keyOf(state.target) === keyOf(target) && state.opened.base?.version === opened.base?.version;
  if (isOpen && (kept || opened.base)) return useBuilder.setState({ opened, wanted: undefined });
  useBuilder.setState({ ...stateOf({ draft: opened.draft, readable: opened.draft, ...kept, opened }), target }, true);
}

function shown(draft: Draft, selection?: Selection): Partial<BuilderState> {
  const before = useBuilder.getState();
  const { outline, problems } = inspect(draft);
  if (!outline) return { draft, problems };
  selection ??= followSelection(before.selection, before.outline, outline);
  return { draft, readable: draft, outline, problems, selection };
}

/** Puts another draft in place, as a step that can be undone. */
export function replaceDraft(next: Draft, field?: string): void {
  const { draft, selection, past, typing } = useBuilder.getState();
  if (next === draft) return;
  const goesOn = field !== undefined && typing?.field === field && Date.now() - typing.at < PAUSE_MS;
  update({
    ...shown(next),
    past: goesOn ? past : [...past.slice(1 - UNDO_STEPS), { draft, selection }],
    future: [],
    typing: field === undefined ? undefined : { field, at: Date.now() },
  });
}

/** Makes the edits one step, and answers with the reason if they are refused. Steps typed into one `field` are undone together. */
export function tryEdit(edits: Edit[], field?: string): string | undefined {
  try {
    replaceDraft(
      edits.reduce((draft, each) => applyEdit(draft, each), useBuilder.getState().draft),
      field,
    );
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

/** `tryEdit`, telling the person of a refusal. Edits of a prompt or of the YAML count as typing. */
export function edit(...edits: Edit[]): void {
  const [first] = edits;
  const isTyped = first?.kind === 'yaml' || first?.kind === 'prompt';
  const refusal = tryEdit(edits, isTyped ? JSON.stringify({ ...first, text: undefined }) : undefined);
  if (refusal) toast(refusal);
}

function travel(from: 'past' | 'future', to: 'past' | 'future'): void {
  const { draft, selection, ...steps } = useBuilder.getState();
  const step = steps[from].at(-1);
  if (!step) return;
  update({
    ...shown(step.draft, step.selection),
    [from]: steps[from].slice(0, -1),
    [to]: [...steps[to], { draft, selection }],
    typing: undefined,
  });
}

export function undo(): void {
  travel('past', 'future');
}

export function redo(): void {
  travel('future', 'past');
}

export function select(selection: Selection, wanted?: BuilderState['wanted']): void {
  useBuilder.setState({ selection, wanted, typing: undefined });
}

export function showPanel(panel: PanelTab): void {
  useBuilder.setState({ panel, wanted: undefined });
}

/** Goes to where the problem can be mended. */
export function showProblem({ loop, stage, field, line, promptLine }: DraftProblem): void {
  const place: Place = { loop, stage };
  if (!isReadable(useBuilder.getState())) useBuilder.setState({ panel: 'yaml', wanted: { line } });
  else if (promptLine === undefined) select(place, { field, line });
  else useBuilder.setState({ selection: place, panel: 'prompt', wanted: { field, promptLine } });
}

/** Goes on from what is on disk after `sent` was saved. Edits made meanwhile stay, and so does the way back. */
export function adoptSaved(sent: Draft, opened: OpenedDraft): void {
  const { target, draft, past, future } = useBuilder.getState();
  if (!target) return;
  const fit = (step: Step): Step => ({ ...step, draft: afterSave(step.draft, sent, opened.draft) });
  const moved = { ...target, name: opened.draft.name };
  setDraft(keyOf(target), undefined);
  update({
    ...shown(draft === sent ? opened.draft : afterSave(draft, sent, opened.draft)),
    target: moved,
    opened,
    past: past.map(fit),
    future: future.map(fit),
    typing: undefined,
  });
  if (useNavigation.getState().place.screen === 'builder') showBuilder(moved);
}

/** Takes the version on disk. Undoing brings the person's own back. */
export function adoptFromDisk(opened: OpenedDraft): void {
  useBuilder.setState({ opened });
  replaceDraft(opened.draft);
}
