import { stripVTControlCharacters } from 'node:util';
import type * as z from 'zod';
import { jsonIn } from '../../../core/formats/text';
import { type AgentEvent, warned } from '../events';

/** What `follow` makes of a line that holds a known event. An unknown one is passed over. */
export function readJsonLine<Event>(
  line: string,
  schema: z.ZodType<Event>,
  follow: (event: Event) => AgentEvent[],
): AgentEvent[] {
  const json = jsonIn(line);
  if (json === undefined) {
    // Its standard error shares the terminal. An event that was cut short is of no use to a reader.
    const text = stripVTControlCharacters(line);
    return text.trim() && !text.startsWith('{"') ? [warned(text)] : [];
  }
  const event = schema.safeParse(json).data;
  return event === undefined ? [] : follow(event);
}
