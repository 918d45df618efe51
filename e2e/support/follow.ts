import { stripVTControlCharacters } from 'node:util';
import { Meter } from '../../src/main/agents/meter';
import { loadPricing } from '../../src/main/agents/prices';
import { draw } from '../../src/main/agents/story';
import { TryRecord } from '../../src/main/agents/try-record';

const pricing = await loadPricing();

/** A place where no agent has kept anything. */
export const nowhere = { cwd: '/shop', env: { HOME: '/nowhere' } };

/** What a reader makes of these lines: how they are drawn, and what they add up to. */
export function followed(reader, lines, { earlier, exitCode } = {}) {
  const events = lines.flatMap((line) => reader.read(typeof line === 'string' ? line : JSON.stringify(line)));
  events.push(...(reader.closed?.(exitCode) ?? []));
  const record = new TryRecord('The agent', new Meter(pricing, earlier));
  for (const event of events) record.add(event);
  const drawn = events.map((event) => draw(event, nowhere.cwd)).join('');
  return {
    drawn,
    lines: stripVTControlCharacters(drawn).split('\r\n').filter(Boolean),
    isHopeless: record.isHopeless,
    finished: record.finished,
    usage: record.meter.usage(),
    ...record.report(),
  };
}
