import { taskLabel } from '../../../core/run/activity';
import { findTask, type Job, type RunState, type Span } from '../../../core/run/state';
import { slotName } from '../../../core/run/task';
import { durationWords } from '../../../core/run/words';
import { STATUSES, type Tone } from '../../ui/Status';
import { jobName, jobSubject, TRIAL_NAMES } from './jobWords';
import { jobLook } from './taskLook';
import { type Axis, type Period, timelineAxis } from './timelineAxis';

/** Any more would be thinner than a pixel. */
const JOBS_PER_LANE = 240;
const SPANS: Record<Span['kind'], { words: string; tone: Tone }> = {
  landing: { words: 'Landed', tone: 'good' },
  person: { words: 'Waiting for you', tone: 'attention' },
  limit: { words: 'Waiting for a limit', tone: 'neutral' },
  retry: { words: 'Waiting to try again', tone: 'neutral' },
};

export interface Bar {
  key: string;
  kind: 'work' | 'check' | 'wait' | 'landing';
  tone: Tone;
  /** What it says where it is wide enough, and what it says in full. */
  text: string;
  label: string;
  task: string;
  session?: number;
  startedAt: number;
  /** As fractions of the timeline's width. */
  left: number;
  width: number;
}

/** Each agent's work, checks, waits and landings up to `end`, on one shared axis. In a long run, the latest of them. */
export function timelineBars(state: RunState, end: number): { axis: Axis; lanes: [string, Bar[]][] } {
  const laneCount = new Set(state.jobs.map(({ slot }) => slotName(slot))).size;
  const jobs = state.jobs.slice(-JOBS_PER_LANE * Math.min(laneCount, 4));
  const start = (jobs.length < state.jobs.length && jobs[0]?.startedAt) || state.startedAt;
  const axis = timelineAxis(jobs, start, end);

  const lanes = new Map<string, Bar[]>([[slotName(1), []]]);
  const add = (slot: number, { startedAt, endedAt = end }: Period, look: Look): void => {
    const left = axis.placeOf(startedAt);
    const label =
      look.kind === 'landing' ? look.label : `${look.label}, ${durationWords(Math.max(0, endedAt - startedAt))}`;
    const lane = lanes.get(slotName(slot)) ?? [];
    lane.push({ ...look, label, startedAt, left, width: Math.max(0, axis.placeOf(endedAt) - left) });
    lanes.set(slotName(slot), lane);
  };
  for (const job of jobs) add(job.slot, job, ofJob(state, job));
  for (const [position, span] of [...state.spans, ...state.waits].entries()) {
    if ((span.endedAt ?? end) >= start) add(span.slot, span, ofSpan(state, span, position));
  }
  return { axis, lanes: [...lanes].sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true })) };
}

type Look = Omit<Bar, 'startedAt' | 'left' | 'width'>;

function ofJob(state: RunState, job: Job): Look {
  const { id, kind, item, trial } = job;
  const { status, note } = jobLook(job);
  const text = kind === 'turn' ? jobSubject(state, job) : jobName(state, job);
  return {
    key: `job-${id}`,
    kind: kind === 'check' || kind === 'commit' ? 'check' : 'work',
    tone: status === 'done' ? 'info' : STATUSES[status].tone,
    text,
    label: `${text}${trial ? ` (${TRIAL_NAMES[trial]})` : ''}: ${note}`,
    task: item,
    session: id,
  };
}

function ofSpan(state: RunState, { kind, item }: Span, position: number): Look {
  const { words, tone } = SPANS[kind];
  const owner = findTask(state, item);
  return {
    key: `span-${position}`,
    kind: kind === 'landing' ? kind : 'wait',
    tone,
    text: words,
    label: owner ? `${taskLabel(owner)}: ${words}` : words,
    task: item,
  };
}
