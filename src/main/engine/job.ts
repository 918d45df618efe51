import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Block } from '../../core/run/permits';
import { toolsIn } from '../agents/story';
import { freePort } from '../system/ports';
import { makePrivateFolder, PRIVATE_FILE } from '../system/private-files';
import type { Launch } from '../system/runner';
import { isLinux } from '../system/sandbox/launcher';
import { treeVariable } from '../system/tree';
import { jobFolder, type StepContext } from './context';
import { type Attendance, Conversation } from './conversation';
import { Excerpt } from './excerpt';
import { maskerOf, maskFiles } from './masking';
import { castPath, Recorder } from './recorder';
import { seal } from './replay/stored-index';
import { confine, type Wants } from './sandbox/confinement';
import { TimeLimits } from './time-limits';

const WATCH_MS = 15;
const WIND_UP_MS = 2000;
const BATCH_MS = 5;
const BATCH_LENGTH = 64 * 1024;
/** A longer line of a structured stream is passed over. */
const LINE_LIMIT = 16 * 2 ** 20;
/** Output that ends like the beginning of a secret is held back. So few characters may be an echo, or end a query. */
const KEYSTROKE_LENGTH = 3;
const HOLD_MS = { brief: 10, long: 1000 };

export interface JobRequest extends Omit<Launch, 'treeVariable' | 'isAttended' | 'reach'> {
  wants?: Wants;
  id: number;
  title: string;
  /** Shown before the process's own output. */
  banner?: string;
  /** For structured output: takes a line, and gives the text to show for it. */
  readLine?(line: string): string;
  /** The lines of that output that are not kept. */
  pieces?: RegExp;
  /** Asked after each output, and often between them: why the process has to be ended now, if it has. */
  verdict?(): JobEnd['cause'] | undefined;
  /** Asks the process to wind up before it is ended. */
  cancel?(): void;
  /** Called once it is gone, with its exit code unless we ended it. */
  closed?(exitCode?: number): void;
  /** Makes it interactive. */
  attendance?: Attendance;
}

export interface JobEnd {
  /** Who ended it: the process itself, or we, and why. `over` is by the agent's word, `finish` by the person's. */
  cause: 'exit' | 'idle' | 'total' | 'stop' | 'hopeless' | 'budget' | 'over' | 'finish';
  exitCode: number;
  excerpt: string;
  blocks?: Block[];
  /** In the sandbox, it failed after calling a port on which nothing listened. */
  wasRefused?: boolean;
}

/**
 * Runs one process in a terminal, recorded with its secrets masked, and within the time limits. When this resolves, its
 * whole tree is gone.
 */
export async function runJob(context: StepContext, request: JobRequest): Promise<JobEnd> {
  const { state, task, signal } = context;
  const folder = jobFolder(context.runFolder, request.id);
  makePrivateFolder(folder);
  const masker = maskerOf({ ...context, env: request.env });
  const { watch: blocked, ...place } = context.sandbox
    ? confine(context, request.env, { ...request.wants, folder })
    : { env: request.env, reach: undefined, watch: undefined };
  const sharesPorts = place.reach && (!isLinux || place.reach.keepsNetwork);
  if (sharesPorts && state.spec.flow.loops.some(({ maxAgents }) => maxAgents > 1))
    place.env = { ...place.env, PORT: String(await freePort()) };
  const recorder = new Recorder(folder, masker.text(request.title));
  const excerpt = new Excerpt();
  const output = masker.stream();
  const rawPath = join(folder, 'stream.jsonl');
  const { readLine, pieces } = request;
  const linesIn = lineSplitter();

  let cause: JobEnd['cause'] = 'exit';
  let failure: unknown;
  let pending = '';
  let batch: NodeJS.Timeout | undefined;
  let hold: NodeJS.Timeout | undefined;
  let windUp: NodeJS.Timeout | undefined;
  let conversation: Conversation | undefined;

  const end = (why: JobEnd['cause']): void => {
    if (cause !== 'exit') return;
    cause = why;
    // Time to wind up is time to spend.
    if (request.cancel && why !== 'budget') {
      windUp = setTimeout(running.end, WIND_UP_MS);
      request.cancel();
    } else running.end();
  };
  const judge = (): void => {
    const why = request.verdict?.();
    if (why) end(why);
  };
  const stop = (): void => end('stop');
  const fail = (error: unknown): void => {
    failure ??= error;
    stop();
  };

  const drawn = (lines: string[], draw: (line: string) => string): string => {
    const kept = lines.filter((line) => line && !pieces?.test(line));
    if (kept.length) {
      makePrivateFolder(folder);
      appendFileSync(rawPath, masker.text(`${kept.join('\n')}\n`), PRIVATE_FILE);
    }
    return masker.clipped(lines.map((line) => draw(line)).join(''));
  };

  // Writing in step with reading is what keeps memory flat under a flood.
  const flush = (isHoldOver = false): void => {
    clearTimeout(batch);
    clearTimeout(hold);
    batch = undefined;
    try {
      const text = readLine
        ? drawn(linesIn(pending), readLine)
        : output.add(pending) + (isHoldOver ? output.release() : '');
      recorder.output(text);
      blocked?.printed(pending);
      for (const tool of toolsIn(text)) recorder.mark(tool);
      excerpt.add(text);
      context.echo?.(text);
      conversation?.show(text, pending);
      const holdMs = holdMsOf(output.held(), conversation !== undefined);
      if (holdMs) hold = setTimeout(flush, holdMs, true);
      judge();
    } catch (error) {
      fail(error);
    }
    pending = '';
  };

  if (request.banner) recorder.output(masker.text(request.banner));
  const launch = {
    ...request,
    ...place,
    treeVariable: treeVariable(state.spec.id),
    isAttended: Boolean(request.attendance),
  };
  const running = context.runner(launch, (text) => {
    limits.sawActivity();
    pending += text;
    if (pending.length >= BATCH_LENGTH) flush();
    // Someone who types is waiting for the echo.
    else batch ??= setTimeout(flush, conversation ? 0 : BATCH_MS);
  });
  const limits = new TimeLimits(state.settings.idleTimeoutMs, task.timeoutMs ?? state.settings.timeoutMs, end);
  const watch =
    request.verdict &&
    setInterval(() => {
      try {
        judge();
      } catch (error) {
        fail(error);
      }
    }, WATCH_MS);
  signal.addEventListener('abort', stop);
  if (signal.aborted) stop();
  try {
    const { attendance } = request;
    conversation =
      attendance && new Conversation(context, attendance, { folder, running, recorder, limits, end, fail });
  } catch (error) {
    fail(error);
  }

  try {
    const exitCode = await running.finished;
    const endedBy = cause;
    if (readLine) pending += '\n';
    flush(true);
    if (failure) throw failure;
    request.closed?.(endedBy === 'exit' ? exitCode : undefined);
    recorder.exit(exitCode);
    if (!context.isOnWorker) context.inBackground(seal(folder));
    // Without its escape sequences, the text may spell a secret that it did not before.
    const said = masker.text(excerpt.toString());
    if (exitCode !== 0 && !request.wants?.agent) blocked?.failedWith(`${request.title}\n${said}`);
    const blocks = blocked?.blocks.length ? JSON.parse(masker.json(blocked.blocks)) : undefined;
    return { cause: endedBy, exitCode, excerpt: said, blocks, wasRefused: blocked?.wasRefused || undefined };
  } finally {
    clearTimeout(batch);
    clearTimeout(hold);
    clearTimeout(windUp);
    clearInterval(watch);
    limits.pause();
    signal.removeEventListener('abort', stop);
    recorder.close();
    conversation?.close();
    if (existsSync(folder)) maskFiles(masker, folder, [castPath(folder), rawPath]);
  }
}

/** How long to wait for the rest of what may be a secret. Where nobody has to answer it, that can be to the end. */
function holdMsOf(held: string, isAttended: boolean): number | undefined {
  if (!held) return undefined;
  if (held.length <= KEYSTROKE_LENGTH) return isAttended ? HOLD_MS.brief : HOLD_MS.long;
  return isAttended ? HOLD_MS.long : undefined;
}

/** Gives the lines that each text completes. */
function lineSplitter(): (text: string) => string[] {
  let partial = '';
  return (text) => {
    const [first = '', ...rest] = text.split('\n');
    const lines = [partial.length > LINE_LIMIT ? partial : partial + first, ...rest];
    partial = lines.pop() ?? '';
    return lines.filter((line) => line.length <= LINE_LIMIT).map((line) => line.trimEnd());
  };
}
