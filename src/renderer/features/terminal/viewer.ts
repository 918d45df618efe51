import type { Terminal } from '@xterm/xterm';
import { type TerminalChunk, terminalSizeSchema } from '../../../core/api/models';
import { inPieces } from '../../../core/formats/text';
import { api } from '../../store/api';
import { attempt } from '../../store/useAction';
import { isFocusFree } from '../../ui/focus';
import { type OpenedTerminal, openTerminal } from './openTerminal';
import { Ration } from './ration';
import { refuseTyping, takeTyping } from './typing';

/** Begins by cancelling any escape sequence that the gap cut in two. */
const SKIPPED = '\x18\x1b[0m\r\n\x1b[90m… some output is passed over here, and kept in the recording …\x1b[0m\r\n';
/** An agent redraws its whole screen for each new size, so it is not told of every step of a drag. */
const RESIZE_REST_MS = 80;
const FLOOD_REST_MS = 500;
/** The window can answer between writes, but never within one. */
const PIECE_LENGTH = 8 * 1024;

export interface JobRef {
  project: string;
  run: string;
  session: number;
}

/**
 * Draws a job in `host`, from its start and for as long as it prints, until `signal` aborts. An interactive one
 * takes typing until it ends, and is drawn at its recorded sizes, which follow the pane by way of the engine.
 */
export async function viewJob(
  host: HTMLElement,
  job: JobRef,
  { isInteractive, onOutput }: { isInteractive: boolean; onOutput: (at: number) => void },
  signal: AbortSignal,
): Promise<void> {
  const opened = await openTerminal(host, signal);
  if (!opened) return;
  const { terminal, fit } = opened;
  if (isInteractive) opened.onRoomChange = attend(opened, job, signal);

  const ration = new Ration();
  let printedAt = 0;
  for (let offset = 0, ended = false; !ended; ) {
    const limit = isInteractive ? undefined : ration.allowance;
    const chunk = await api.sessions.read({ ...job, offset, limit }, { signal });
    if (signal.aborted) return;
    // A mirror's snapshot has no time, and is the screen as it is now.
    const { writtenAt = Date.now() } = chunk;
    if (chunk.text && writtenAt >= printedAt + 1000) {
      printedAt = writtenAt;
      onOutput(printedAt);
    }
    // The next read waits until this one is drawn. That is the flow control: a flood is skipped, never queued.
    await draw(terminal, chunk, isInteractive, signal);
    if (limit) ration.spend(chunk.text.length + (chunk.skipped ? limit : 0));
    if (ration.isSpent && !chunk.ended) await new Promise((resolve) => setTimeout(resolve, FLOOD_REST_MS));
    await new Promise(requestAnimationFrame);
    ({ offset, ended } = chunk);
  }
  if (signal.aborted) return;
  opened.onRoomChange = () => fit.fit();
  fit.fit();
  refuseTyping(terminal);
}

/** Where nobody types, drawing gives way to all else that the page has to do. */
async function draw(
  terminal: Terminal,
  { text, resizes, skipped }: TerminalChunk,
  isInteractive: boolean,
  signal: AbortSignal,
): Promise<void> {
  const options = { signal, priority: isInteractive ? 'user-visible' : 'background' } as const;
  const write = async (part: string): Promise<void> => {
    for (const piece of inPieces(part, PIECE_LENGTH))
      await scheduler.postTask(() => new Promise<void>((resolve) => terminal.write(piece, resolve)), options);
  };
  if (skipped) await write(SKIPPED);
  let drawn = 0;
  for (const { at, cols, rows } of isInteractive ? resizes : []) {
    await write(text.slice(drawn, at));
    terminal.resize(cols, rows);
    drawn = at;
  }
  await write(text.slice(drawn));
}

/** Sends typing to the agent, and gives the function that tells it the pane's size. */
function attend({ terminal, fit }: OpenedTerminal, job: JobRef, signal: AbortSignal): () => void {
  let sent: Promise<unknown> = Promise.resolve();
  const inOrder = (call: () => Promise<unknown>): void => {
    sent = sent.then(() => attempt(call));
  };
  takeTyping(terminal, (keys) => inOrder(() => api.sessions.type({ ...job, keys })));
  if (isFocusFree()) terminal.focus();

  let rest: number | undefined;
  return () => {
    clearTimeout(rest);
    rest = window.setTimeout(() => {
      const size = signal.aborted ? undefined : terminalSizeSchema.safeParse(fit.proposeDimensions()).data;
      if (size) inOrder(() => api.sessions.resize({ ...job, ...size }));
    }, RESIZE_REST_MS);
  };
}
