import { loopOf } from '../../../core/flow/flow';
import type { TrackerSource } from '../../../core/flow/source';
import { isComplete, makesPromise, readTracker, type Tracker } from '../../../core/formats/tracker';
import { classicPermissions } from '../../../core/run/classic/permissions';
import type { TryRequest } from '../../agents/adapter';
import { warnOnce } from '../../workspace/places';
import type { StepContext } from '../context';
import type { Reading } from '../result';
import type { TryContract } from '../try-terms';
import { trackerText } from './tracker-reader';

const INTERRUPTED = 130;
/** How a classic prompt has its agent end the try. */
const END_OF_TRY = 'kill -INT $PPID';

/** A classic try writes no result file: its tracker and its last message say how it went. To be made before it starts. */
export function trackerContract(context: StepContext, source: TrackerSource, prompt: string): TryContract {
  const { state, task } = context;
  const loop = loopOf(state.spec.flow, task.loop);
  const textNow = (): string => trackerText(state.spec.project, loop);
  const before = textNow();
  return {
    amend(request): TryRequest {
      const { allowAll, claudeArgs, withheld } = classicPermissions(source, request.settings.allowAll);
      const message = `"${loop.name}" asks for permissions that a project's own file cannot grant (${withheld.join(', ')}). It runs without them, unless you give full permissions in Settings.`;
      if (withheld.length) warnOnce(context, message);
      const commands = [...request.commands, END_OF_TRY];
      return { ...request, settings: { ...request.settings, allowAll }, commands, claudeArgs };
    },

    // In doubt the agent is asking: ending it would lose the conversation.
    isOver(message = ''): boolean {
      if (makesPromise(message, source.completion)) return true;
      if (/[?？]/.test(message)) return false;
      const tracker = readTracker(textNow());
      const ticks = ({ boxes }: Tracker): number => boxes.filter((box) => box.ticked).length;
      // Among several agents, a new tick may be another's.
      return (
        isComplete(tracker, source.completion) || (loop.maxAgents === 1 && ticks(tracker) > ticks(readTracker(before)))
      );
    },

    // If it ran at all the loop goes on, unless its last message makes the promise.
    async read(end, report): Promise<Reading> {
      const message = report ? report.finalMessage : ownLastLine(end.excerpt, prompt);
      if (makesPromise(message ?? '', source.completion)) return { result: { status: 'done' } };
      const hasWorked = textNow() !== before;
      const endedNormally =
        end.cause === 'over' ||
        end.cause === 'finish' ||
        (end.cause === 'exit' && (end.exitCode === 0 || end.exitCode === INTERRUPTED));
      return !report?.failure && (hasWorked || endedNormally)
        ? { result: { status: 'continue' } }
        : { lack: 'left its tracker as it was' };
    },
  };
}

/** Plain output does not tell the agent's words from an echo. Its last line is its own unless the prompt leads up to it alike. */
function ownLastLine(output: string, prompt: string): string | undefined {
  const linesOf = (text: string): string[] => text.split('\n').flatMap((line) => line.trim() || []);
  const [said, given] = [linesOf(output), linesOf(prompt)];
  const isEcho = given.some((line, at) => line === said.at(-1) && given[at - 1] === said.at(-2));
  return isEcho ? undefined : said.at(-1);
}
