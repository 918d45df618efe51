import { FastForward, Pause, Play, Search, SkipBack, SkipForward } from 'lucide-react';
import { type ReactNode, useEffect, useMemo, useState } from 'react';
import { useStore } from 'zustand';
import type { Marker } from '../../../core/run/replay';
import type { Span } from '../../../core/run/replay-pace';
import { Button, IconButton } from '../../ui/Button';
import { BareSelect, optionsOf } from '../../ui/Field';
import { timerWords } from '../../ui/words';
import { useReplayContext, useRunContext } from '../run/context';
import { controlsOf, useShortcuts } from './controls';
import { SPEEDS } from './playhead';
import { SearchDialog } from './SearchDialog';
import './Replay.css';

/** Marks that are closer than one such part of the track are drawn as one. */
const TRACK_PARTS = 300;
const TONES: Record<Marker['kind'], string> = {
  tool: 'neutral',
  turn: 'info',
  question: 'attention',
  fallback: 'attention',
  failure: 'bad',
  landing: 'good',
};

export function ReplayBar(): ReactNode {
  const replay = useReplayContext();
  const { playhead, markers, silences, end, seek } = replay;
  const start = replay.whole.startedAt;
  const { at: position, isPlaying, speed, skipsIdle } = useStore(playhead);
  const at = Math.min(position, end);
  const [isSearching, setSearching] = useState(false);
  const [query, setQuery] = useState('');
  const [found, setFound] = useState<number>();
  const { openJob } = useRunContext();
  // Only after the seek do the panes know the job.
  useEffect(() => {
    if (found === undefined) return;
    openJob(found);
    setFound(undefined);
  }, [found, openJob]);
  const { toggle, previous, next } = controlsOf(replay);
  useShortcuts(replay, () => setSearching(true));
  const marks = useMemo(() => marksOf(markers, silences, start, end, seek), [markers, silences, start, end, seek]);
  const marker = markers.findLast((each) => each.at <= at);
  const [elapsed, length] = [timerWords(at - start), timerWords(end - start)];

  return (
    <section className="replay-bar card row" aria-label="Replay">
      <IconButton label="Previous marker" title="Previous marker ([)" icon={SkipBack} onClick={previous} />
      <IconButton
        variant="primary"
        size="medium"
        label={isPlaying ? 'Pause the replay' : 'Play'}
        title={`${isPlaying ? 'Pause' : 'Play'} (Space)`}
        icon={isPlaying ? Pause : Play}
        onClick={toggle}
      />
      <IconButton label="Next marker" title="Next marker (])" icon={SkipForward} onClick={next} />
      <div className="replay-track grow">
        <div className="row faint">
          <span className="replay-time">
            <strong>{elapsed}</strong> / {length}
          </span>
          <span className="replay-marker truncate" data-tone={marker && TONES[marker.kind]}>
            {marker?.label}
          </span>
        </div>
        <div className="replay-marks" aria-hidden>
          {marks}
        </div>
        <input
          type="range"
          aria-label="Playhead"
          aria-valuetext={`${elapsed} of ${length}`}
          max={end - start}
          value={Math.round(at - start)}
          style={{ backgroundSize: `${(100 * (at - start)) / (end - start || 1)}% 4px, 100% 4px` }}
          onChange={({ target }) => seek(start + target.valueAsNumber)}
        />
      </div>
      <BareSelect
        label="Speed"
        title="Speed (< and >)"
        value={speed}
        onChange={(picked) => playhead.setState({ speed: Number(picked) })}
      >
        {optionsOf(SPEEDS.map((each) => [each, `${each}×`]))}
      </BareSelect>
      <Button
        icon={FastForward}
        title="Pass over the time in which nothing happened"
        aria-pressed={skipsIdle}
        onClick={() => playhead.setState({ skipsIdle: !skipsIdle })}
      >
        Skip idle time
      </Button>
      <Button icon={Search} title="Search the text of this run (/)" onClick={() => setSearching(true)}>
        Search
      </Button>
      {isSearching && (
        <SearchDialog query={query} onQuery={setQuery} onShow={setFound} onClose={() => setSearching(false)} />
      )}
    </section>
  );
}

/** For the pointer. The keyboard has the buttons that step between markers. */
function marksOf(
  markers: Marker[],
  silences: Span[],
  start: number,
  end: number,
  seek: (at: number) => void,
): ReactNode[] {
  const share = (ms: number): number => ms / (end - start || 1);
  // The thumb's middle stops short of either end of the track.
  const placeOf = (at: number): string => `calc(var(--thumb) / 2 + (100% - var(--thumb)) * ${share(at - start)})`;
  const drawn = new Map(
    markers.map((each) => [`${each.kind} ${Math.round(share(each.at - start) * TRACK_PARTS)}`, each]),
  );
  return [
    ...silences
      .filter(([from, to]) => share(to - from) * TRACK_PARTS > 1)
      .map(([from, to]) => <i key={from} style={{ left: placeOf(from), right: `calc(100% - ${placeOf(to)})` }} />),
    ...[...drawn].map(([key, { at, kind, label }]) => (
      <button
        key={key}
        type="button"
        tabIndex={-1}
        title={label}
        data-kind={kind}
        data-tone={TONES[kind]}
        style={{ left: placeOf(at) }}
        onClick={() => seek(at)}
      />
    )),
  ];
}
