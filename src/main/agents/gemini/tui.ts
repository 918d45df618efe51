import type { TuiReader, TuiState } from '../adapter';
import type { ChatLog } from './chats';

// biome-ignore lint/suspicious/noControlCharactersInRegex: the title is set by an escape sequence
const TITLE_SIGN = /\x1b\][02];([◇✋✦⏲]|Gemini CLI)/g;
/** Enough to hold a sign that was split between two reads. */
const OVERLAP = 16;

/**
 * Follows Gemini CLI's own interface by the terminal's title: it takes hooks only from its settings files. A title that
 * the person has set never to change counts as work, and they end the try themselves.
 */
export function geminiTui(chat: ChatLog): TuiReader {
  let state: TuiState = 'starting';
  let tail = '';
  return {
    see: (output) => {
      const text = tail + output;
      tail = text.slice(-OVERLAP);
      for (const [, sign] of text.matchAll(TITLE_SIGN)) {
        if (sign !== '◇') state = sign === '✋' ? 'asking' : 'working';
        // It also rests before it has taken the prompt.
        else if (state !== 'starting') state = 'stopped';
      }
    },
    poll: () => chat.poll(),
    state: () => state,
  };
}
