import { loopOf } from '../../core/flow/flow';
import { isComplete, makesPromise, readTracker, type Tracker } from '../../core/formats/tracker';
import type { TurnReport } from '../agents/turn-record';
import type { StepContext } from './context';
import type { Reading } from './result';
import type { SessionEnd } from './session';
import { trackerText } from './tracker-source';

const INTERRUPTED = 130;

interface ClassicTurn {
  end: SessionEnd;
  report?: TurnReport;
  prompt: string;
  trackerBefore: string;
}

/** A classic turn writes no result. If it ran at all the loop goes on, unless its last message makes the promise. */
export function classicResult(
  { state, item }: StepContext,
  { end, report, prompt, trackerBefore }: ClassicTurn,
): Reading {
  const loop = loopOf(state.spec.flow, item.loop);
  const phrase = loop.classic?.completion ?? '';
  const message = report ? report.finalMessage : ownLastLine(end.excerpt, prompt);
  if (makesPromise(message ?? '', phrase)) return { result: { status: 'done' } };

  const hasWorked = trackerText(state.spec.project, loop) !== trackerBefore;
  const endedNormally =
    end.cause === 'over' ||
    end.cause === 'finish' ||
    (end.cause === 'exit' && (end.exitCode === 0 || end.exitCode === INTERRUPTED));
  return !report?.failure && (hasWorked || endedNormally)
    ? { result: { status: 'continue' } }
    : { lack: 'left its tracker as it was' };
}

/** An interactive agent has stopped without exiting. In doubt it is asking: ending it would lose the conversation. */
export function isClassicTurnOver({ state, item }: StepContext, trackerBefore: string, message = ''): boolean {
  const loop = loopOf(state.spec.flow, item.loop);
  const phrase = loop.classic?.completion ?? '';
  if (makesPromise(message, phrase)) return true;
  if (/[?？]/.test(message)) return false;
  const tracker = readTracker(trackerText(state.spec.project, loop));
  const ticks = ({ boxes }: Tracker): number => boxes.filter((box) => box.ticked).length;
  // Among several agents, a new tick may be another's.
  return isComplete(tracker, phrase) || (loop.maxAgents === 1 && ticks(tracker) > ticks(readTracker(trackerBefore)));
}

/** Plain output does not tell the agent's words from an echo. Its last line is its own unless the prompt leads up to it alike. */
function ownLastLine(output: string, prompt: string): string | undefined {
  const linesOf = (text: string): string[] => text.split('\n').flatMap((line) => line.trim() || []);
  const [said, given] = [linesOf(output), linesOf(prompt)];
  const isEcho = given.some((line, at) => line === said.at(-1) && given[at - 1] === said.at(-2));
  return isEcho ? undefined : said.at(-1);
}
