import { stageOf } from '../flow/flow';
import { type Activity, activityOf } from './activity';
import { apply } from './apply';
import { chainOf } from './chain';
import type { RunEvent } from './events';
import type { Cause } from './pulls/model';
import { jobOf, type RunState, taskOf } from './state';

const KEYFRAME_EVENTS = 64;

export interface Marker {
  at: number;
  kind: 'turn' | 'tool' | 'failure' | 'fallback' | 'question' | 'landing';
  label: string;
  session?: number;
}

export function causeKey(pull: string, id: string): string {
  return `${pull} ${id}`;
}

/** A run's journal, with the state that it added up to at any moment. */
export class History {
  state?: RunState;
  readonly activity: Activity[] = [];
  readonly markers: Marker[] = [];
  /** When each event happened. They never go back, even if the clock did. */
  readonly times: number[] = [];
  /** What each check printed, by job. */
  readonly outputs = new Map<number, string>();
  /** What came back from its pull requests, by `causeKey`. The state keeps only the ids. */
  readonly causes = new Map<string, Cause>();
  private readonly events: RunEvent[] = [];
  /** The states share all that did not change, so keeping them costs little. */
  private readonly keyframes: RunState[] = [];

  add(event: RunEvent): void {
    const before = this.state;
    const state = apply(before, event);
    const at = Math.max(event.at, this.times.at(-1) ?? 0);
    const lines = activityOf(event, before, state);
    if (this.events.length % KEYFRAME_EVENTS === 0) this.keyframes.push(state);
    this.state = state;
    this.events.push(event);
    this.times.push(at);
    this.activity.push(...lines);
    const [kind, line] = [markerKind(event, state, lines), lines.at(-1)];
    if (kind && line) this.markers.push({ at, kind, label: markerLabel(kind, lines), session: line.session });
    const check = event.type === 'check-ended' && before && jobOf(before, taskOf(before, event.item));
    if (check) this.outputs.set(check.id, event.output);
    if (event.type === 'mend-requested')
      for (const cause of event.causes) this.causes.set(causeKey(event.pull, cause.id), cause);
  }

  /** How many events had happened by then. The start always has. */
  countAt(at: number): number {
    return Math.max(1, this.times.findLastIndex((time) => time <= at) + 1);
  }

  after(count: number): { state: RunState; activity: Activity[] } {
    const keyframe = Math.floor((count - 1) / KEYFRAME_EVENTS);
    const state = this.events.slice(keyframe * KEYFRAME_EVENTS + 1, count).reduce(apply, this.keyframes[keyframe]);
    if (!state) throw new Error('The journal is empty');
    return { state, activity: this.activity.filter(({ seq }) => seq <= count) };
  }
}

function markerKind(event: RunEvent, state: RunState, lines: Activity[]): Marker['kind'] | undefined {
  if (event.type === 'step-started' && event.step.kind === 'turn') {
    const { role } = stageOf(state.spec.flow, taskOf(state, event.item));
    return chainOf(state.settings, role).indexOf(event.step.agent) > 0 ? 'fallback' : 'turn';
  }
  if ((event.type === 'landed' || event.type === 'committed') && event.landing?.commits.length) return 'landing';
  if (!('item' in event)) return undefined;
  if (lines.some(({ tone }) => tone === 'bad')) return 'failure';
  return lines.some(({ tone }) => tone === 'attention') ? 'question' : undefined;
}

function markerLabel(kind: Marker['kind'], lines: Activity[]): string {
  const text = (lines.find(({ tone }) => tone !== 'info') ?? lines[0])?.text ?? '';
  return kind === 'fallback' ? `Fallback: ${text}` : text;
}
