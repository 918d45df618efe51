import type { TerminalSize } from '../../core/api/models';
import type { Wait } from '../../core/run/events';
import type { TuiReader, TuiState } from '../agents/adapter';
import type { AgentEvent } from '../agents/events';
import { eventsFolder, takeEvents } from '../agents/shared/hook-events';
import type { Running } from '../system/runner';
import type { StepContext } from './context';
import type { Person, Screen } from './person';
import type { Recorder } from './recorder';
import type { TimeLimits } from './time-limits';

const POLL_MS = 100;
/** How long a state has to last before the person is called. Signals of different kinds do not arrive in step. */
const PATIENCE_MS: Partial<Record<TuiState, number>> = { starting: 4000, asking: 400, stopped: 400 };
/** There is no shell to go back to, so an agent that suspended itself would stay so. */
const SUSPEND_KEY = '\x1a';

export interface Attendance {
  person: Person;
  reader: TuiReader;
  /** Takes what the reader makes of the agent's hooks. */
  take(events: AgentEvent[]): void;
  /** Asked while the agent has stopped: has it finished, or is it only waiting for an answer? */
  isOver(): boolean;
}

interface LiveJob {
  folder: string;
  running: Running;
  recorder: Recorder;
  limits: TimeLimits;
  end(cause: 'over' | 'finish'): void;
  fail(error: unknown): void;
}

/** Joins an agent's own interface to the person, and follows whose move it is. */
export class Conversation {
  private readonly screen: Screen;
  private readonly timer: NodeJS.Timeout;
  private seen: { state: TuiState; since: number } = { state: 'starting', since: performance.now() };
  private wait?: Wait;

  constructor(
    private readonly context: StepContext,
    private readonly attendance: Attendance,
    private readonly job: LiveJob,
  ) {
    context.record({ type: 'turn-attended', item: context.task.key });
    this.screen = attendance.person.attend(job.folder, {
      type: (keys) => this.type(keys),
      resize: (size) => this.resize(size),
      finish: () => job.end('finish'),
    });
    this.timer = setInterval(() => {
      try {
        this.follow();
      } catch (error) {
        job.fail(error);
      }
    }, POLL_MS);
  }

  show(masked: string, unmasked: string): void {
    this.listen();
    this.attendance.reader.see?.(unmasked);
    this.screen.show(masked, this.job.recorder.length);
  }

  close(): void {
    clearInterval(this.timer);
    this.screen.close();
  }

  private type(keys: string): void {
    if (keys === SUSPEND_KEY) return;
    this.job.limits.sawActivity();
    this.attendance.reader.typed?.(keys);
    this.job.running.write(keys);
  }

  private resize(size: TerminalSize): void {
    const { recorder, running } = this.job;
    recorder.resize(size);
    this.screen.resized?.(size, recorder.length);
    running.resize(size);
  }

  private listen(): void {
    const { reader, take } = this.attendance;
    if (reader.hear) for (const event of takeEvents(eventsFolder(this.job.folder))) take(reader.hear(event));
  }

  private follow(): void {
    this.listen();
    const state = this.attendance.reader.state();
    if (state !== this.seen.state) this.seen = { state, since: performance.now() };
    const hasLasted = performance.now() - this.seen.since >= (PATIENCE_MS[state] ?? 0);

    if (state === 'working') this.waitFor(undefined);
    else if (!hasLasted) return;
    else if (state === 'stopped' && this.attendance.isOver()) this.job.end('over');
    else this.waitFor(state === 'starting' ? 'setup' : 'answer');
  }

  private waitFor(wait: Wait | undefined): void {
    if (wait === this.wait) return;
    this.wait = wait;
    if (wait) this.job.limits.pause();
    else this.job.limits.resume();
    this.context.record({ type: 'turn-attended', item: this.context.task.key, wait });
  }
}
