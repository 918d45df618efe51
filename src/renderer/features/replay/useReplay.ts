import { useCallback, useEffect, useMemo, useState } from 'react';
import { useStore } from 'zustand';
import type { Outline } from '../../../core/api/replay';
import type { Activity } from '../../../core/run/activity';
import type { History, Marker } from '../../../core/run/replay';
import { advance, type Span, silencesBetween } from '../../../core/run/replay-pace';
import { isActive, type RunState } from '../../../core/run/state';
import { api } from '../../store/api';
import { attempt } from '../../store/useAction';
import type { RunView } from '../../store/useRun';
import type { Replay, RunContextValue } from '../run/context';
import { createPlayhead } from './playhead';

const SETTLE_MS = 200;
const OUTLINE_POLL_MS = 1000;
/** A window that was hidden draws no frames, and goes on from where it was. */
const LONGEST_FRAME_MS = 500;

interface Shown {
  state: RunState;
  activity: Activity[];
  replay?: Replay;
  /** Opens the replay at the run's start, and plays. */
  startReplay: () => void;
}

/** The run as it is, or as it was at the playhead. One from elsewhere is always a replay. */
export function useReplay(view: RunView, ref: RunContextValue['ref'], isFromElsewhere: boolean): Shown {
  const { state: whole, history } = view;
  const start = whole.startedAt;
  const [playhead] = useState(() => createPlayhead(isFromElsewhere ? Number.POSITIVE_INFINITY : undefined));
  const settledAt = useStore(playhead, (now) => now.settledAt);
  const isPlaying = useStore(playhead, (now) => now.isPlaying);
  const outlines = useOutlines(ref, whole, settledAt !== undefined);
  const { markers, silences, end } = useMemo(() => trackOf(history, whole, outlines), [history, whole, outlines]);
  const mayGrow = isActive(whole.status) || outlines.size < whole.jobs.length;

  const seek = useCallback(
    (to: number) => {
      const at = Math.max(start, Math.min(to, end));
      playhead.setState({ at, settledAt: at });
    },
    [playhead, start, end],
  );

  useEffect(() => {
    if (!isPlaying) return undefined;
    let [drawn, settled] = [performance.now(), 0];
    let request = requestAnimationFrame(function step(): void {
      const { at: before, speed, skipsIdle } = playhead.getState();
      const now = performance.now();
      const next = advance(before, Math.min(now - drawn, LONGEST_FRAME_MS) * speed, skipsIdle ? silences : []);
      const at = Math.min(next, end);
      const isOver = at === end && !mayGrow;
      const settles = isOver || now - settled > SETTLE_MS;
      [drawn, settled] = [now, settles ? now : settled];
      request = requestAnimationFrame(step);
      playhead.setState({ at, ...(settles && { settledAt: at }), ...(isOver && { isPlaying: false }) });
    });
    return () => cancelAnimationFrame(request);
  }, [playhead, isPlaying, silences, end, mayGrow]);

  const at = settledAt === undefined ? undefined : Math.min(settledAt, end);
  // Only at its very end does a crashed run look interrupted.
  const count = at === undefined || at === end ? undefined : history.countAt(at);
  const past = useMemo(() => (count === undefined ? undefined : history.after(count)), [history, count]);
  const { state, activity } = past ?? view;
  return {
    state,
    activity,
    replay: at === undefined ? undefined : { at, events: count, whole, seek, end, markers, silences, playhead },
    startReplay: () => playhead.setState({ at: start, settledAt: start, isPlaying: true }),
  };
}

type Outlines = ReadonlyMap<number, Outline>;

/** Each job's, once. That of a running job is asked for until it has ended. */
function useOutlines({ project, run }: RunContextValue['ref'], { jobs }: RunState, isWanted: boolean): Outlines {
  const [outlines, setOutlines] = useState<Outlines>(new Map());
  const [finals] = useState(() => new Set<number>());
  useEffect(() => {
    if (!isWanted) return undefined;
    let [timer, isCurrent] = [0, true];
    const load = async (): Promise<void> => {
      const wanted = jobs.filter(({ id }) => !finals.has(id));
      if (wanted.length === 0) return;
      const loaded = await api.replay.outlines({ project, run, sessions: wanted.map(({ id }) => id) });
      for (const { id, status } of wanted) if (status !== 'running') finals.add(id);
      const added = wanted.map(({ id }, n) => [id, loaded[n] as Outline] as const);
      // Drawing the marks must not hold up a seek.
      await scheduler.postTask(() => setOutlines((known) => new Map([...known, ...added])), { priority: 'background' });
      if (isCurrent) timer = window.setTimeout(() => attempt(load), OUTLINE_POLL_MS);
    };
    void attempt(load);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [project, run, jobs, isWanted, finals]);
  return outlines;
}

function trackOf(history: History, whole: RunState, outlines: Outlines): Pick<Replay, 'markers' | 'silences' | 'end'> {
  const markers: Marker[] = [...history.markers];
  const busy = history.times.map((at): Span => [at, at]);
  for (const { id, startedAt, endedAt = startedAt } of whole.jobs) {
    // Until its outline has come, none of a job is skipped.
    const outline = outlines.get(id) ?? { markers: [], busy: [[0, endedAt - startedAt]] };
    for (const [ms, label] of outline.markers) markers.push({ at: startedAt + ms, kind: 'tool', label, session: id });
    for (const [from, to] of outline.busy) busy.push([startedAt + from, startedAt + to]);
  }
  return {
    markers: markers.sort((a, b) => a.at - b.at),
    silences: silencesBetween(busy),
    // After a crash, the recordings go on beyond the journal.
    end: busy.reduce((latest, [, to]) => Math.max(latest, to), whole.startedAt),
  };
}
