import * as z from 'zod';
import type { TryRequest, TuiReader, TuiState } from '../adapter';
import type { AgentEvent } from '../events';
import { PiStream, piEvent } from './stream';

const sign = z.object({ type: z.enum(['agent_start', 'ui_prompt_start', 'ui_prompt_end', 'agent_settled']) });

/** Follows Pi's own interface by the events that our extension hands over, which are those of its stream. */
export function piTui({ cwd }: TryRequest): TuiReader {
  const stream = new PiStream(cwd);
  let phase: TuiState = 'starting';
  let isAsking = false;
  let refusal: AgentEvent | undefined;
  return {
    hear: (payload) => {
      const type = sign.safeParse(payload).data?.type;
      if (type === 'agent_start') phase = 'working';
      else if (type === 'agent_settled') phase = 'stopped';
      else if (type) isAsking = type === 'ui_prompt_start';

      const event = piEvent.safeParse(payload).data;
      // The person can go on from any other failure.
      const events = (event ? stream.follow(event) : []).filter(
        (each) => each.type !== 'failed' || each.failure.kind !== 'crash',
      );
      if (event?.type === 'message_end') refusal = events.find((each) => each.type === 'failed');
      return phase === 'stopped' && refusal?.type === 'failed' ? [{ ...refusal, isHopeless: true }] : events;
    },
    state: () => (isAsking && phase === 'working' ? 'asking' : phase),
  };
}
