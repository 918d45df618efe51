import { type MouseEvent, memo, type ReactNode, useMemo } from 'react';
import { useRunContext } from './context';
import { type Bar, timelineBars } from './timelineBars';
import { useNow } from './useNow';
import './Timeline.css';

/** With more lanes than this, they are drawn thin. */
const ROOMY_LANES = 4;
/** The share of the lane from which a bar shows its text. Only those clip, which costs time in every frame. */
const NAMED_FROM = 0.06;

/** A replay shows the whole run, with the playhead on it. */
export function Timeline(): ReactNode {
  const { state, replay, openJob, openTask } = useRunContext();
  const now = useNow(state);
  const run = replay?.whole ?? state;
  const end = replay?.end ?? now;
  const { axis, lanes } = useMemo(() => timelineBars(run, end), [run, end]);

  const onClick = ({ target, currentTarget, clientX, detail }: MouseEvent): void => {
    const key = (target as HTMLElement).dataset.bar;
    const bar = lanes.flatMap(([, bars]) => bars).find((each) => each.key === key);
    if (replay) {
      const { left, width } = currentTarget.getBoundingClientRect();
      // A landing is a moment, and a screen reader's click has no place.
      const isExact = bar && (bar.kind === 'landing' || detail === 0);
      replay.seek(isExact ? bar.startedAt : Math.round(axis.momentAt((clientX - left) / width)));
    } else if (bar?.session) openJob(bar.session);
    else if (bar) openTask(bar.task);
  };

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls has to be reachable by keyboard
    <section className="timeline card" aria-label="Timeline" tabIndex={0} data-thin={lanes.length > ROOMY_LANES}>
      <div className="faint">
        {lanes.map(([name]) => (
          <div key={name}>{name}</div>
        ))}
      </div>
      {/* biome-ignore lint/a11y: the panes' buttons and the replay's slider do the same by keyboard */}
      <div className="timeline-lanes" data-seeks={replay && true} onClick={onClick}>
        {lanes.map(([name, bars]) => (
          <Lane key={name} bars={bars} />
        ))}
        {replay && <span className="timeline-playhead" style={{ left: `${axis.placeOf(replay.at) * 100}%` }} />}
      </div>
    </section>
  );
}

/** Not drawn again while only the playhead moves. */
const Lane = memo(
  ({ bars }: { bars: Bar[] }): ReactNode => (
    <div className="timeline-lane">
      {bars.map(({ key, kind, tone, text, label, left, width }) => (
        <button
          key={key}
          type="button"
          className={width > NAMED_FROM ? 'truncate' : undefined}
          tabIndex={-1}
          title={label}
          aria-label={label}
          data-bar={key}
          data-kind={kind}
          data-tone={tone}
          style={{ left: `min(${left * 100}%, 100% - var(--thinnest))`, width: `${width * 100}%` }}
        >
          {width > NAMED_FROM && text}
        </button>
      ))}
    </div>
  ),
);
