import {
  Ban,
  Check,
  CheckCheck,
  CircleCheck,
  CircleDashed,
  CircleEqual,
  CirclePause,
  CircleStop,
  CircleX,
  FlaskConical,
  Hand,
  LoaderCircle,
  type LucideIcon,
  ShieldCheck,
  ShieldOff,
  SkipForward,
  Unplug,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { LEVEL_WORDS } from '../../core/proof/words';
import './Status.css';

export type Tone = 'neutral' | 'info' | 'good' | 'fair' | 'bad' | 'attention';

/** Green is for a check that passed and for work that is proven. `done` says only that something finished. */
export const STATUSES = {
  todo: { icon: CircleDashed, tone: 'neutral', word: 'To do' },
  running: { icon: LoaderCircle, tone: 'info', word: 'Running' },
  waiting: { icon: Hand, tone: 'attention', word: 'Needs you' },
  done: { icon: Check, tone: 'neutral', word: 'Done' },
  passed: { icon: CircleCheck, tone: 'good', word: 'Passed' },
  compared: { icon: FlaskConical, tone: 'neutral', word: 'For comparison' },
  proven: { icon: ShieldCheck, tone: 'good', word: LEVEL_WORDS.proven },
  checked: { icon: CheckCheck, tone: 'fair', word: LEVEL_WORDS.checked },
  unchecked: { icon: ShieldOff, tone: 'neutral', word: LEVEL_WORDS.unchecked },
  unchanged: { icon: CircleEqual, tone: 'attention', word: LEVEL_WORDS.unchanged },
  failed: { icon: CircleX, tone: 'bad', word: 'Failed' },
  skipped: { icon: SkipForward, tone: 'neutral', word: 'Skipped' },
  blocked: { icon: Ban, tone: 'neutral', word: 'Blocked' },
  paused: { icon: CirclePause, tone: 'neutral', word: 'Paused' },
  stopped: { icon: CircleStop, tone: 'neutral', word: 'Stopped' },
  interrupted: { icon: Unplug, tone: 'attention', word: 'Interrupted' },
} satisfies Record<string, { icon: LucideIcon; tone: Tone; word: string }>;

export type Status = keyof typeof STATUSES;

/** The shape alone. Put the word beside it, or pass `label`. */
export function StatusIcon({ status, label }: { status: Status; label?: string }): ReactNode {
  const { icon: Icon, tone } = STATUSES[status];
  const naming = label === undefined ? {} : { role: 'img', 'aria-label': label };
  return <Icon className={`status-icon ${status === 'running' ? 'spin' : ''}`} data-tone={tone} {...naming} />;
}

export function StatusBadge({ status, children }: { status: Status; children?: ReactNode }): ReactNode {
  return (
    <Badge tone={STATUSES[status].tone}>
      <StatusIcon status={status} />
      {children ?? STATUSES[status].word}
    </Badge>
  );
}

export function Badge({ tone = 'neutral', children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return (
    <span className="badge" data-tone={tone}>
      {children}
    </span>
  );
}
