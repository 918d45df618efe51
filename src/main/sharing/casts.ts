import { type CastEvent, CastReader } from '../../core/formats/asciicast';
import type { Masker } from '../../core/formats/masker';
import { inPieces } from '../../core/formats/text';
import { Problem } from '../../core/problem';

const LINE_LENGTH = 16 * 2 ** 20;
/** No longer than what the recorder writes, which is what playback reckons with. */
const EVENT_LENGTH = 64 * 1024;

/** Any asciicast as version 3, a piece at a time. */
export async function* asVersion3(
  bytes: AsyncIterable<Uint8Array>,
  { reader = new CastReader(), masker }: { reader?: CastReader; masker?: Masker } = {},
): AsyncGenerator<string> {
  const header = (): string => `${masker ? masker.json(reader.header) : JSON.stringify(reader.header)}\n`;
  const events = eventsOf(bytes, reader);
  let text: string | undefined;
  for await (const event of masker?.events(events) ?? events) {
    text ??= header();
    for (const part of partsOf(event)) text += `${JSON.stringify(part)}\n`;
    if (text.length < EVENT_LENGTH) continue;
    yield text;
    text = '';
  }
  yield text ?? header();
}

async function* eventsOf(bytes: AsyncIterable<Uint8Array>, reader: CastReader): AsyncGenerator<CastEvent> {
  const decoder = new TextDecoder();
  let partial = '';
  for await (const piece of bytes) {
    const lines = decoder.decode(piece, { stream: true }).split('\n');
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? '';
    for (const line of lines) {
      const event = reader.read(line);
      if (event) yield event;
    }
    if (partial.length > LINE_LENGTH) throw new Problem('it has a line that is longer than the limit of 16 MB');
  }
  const last = reader.read(partial);
  if (last) yield last;
}

function partsOf([interval, code, data]: CastEvent): CastEvent[] {
  const [first = '', ...rest] = inPieces(data, EVENT_LENGTH);
  return [[interval, code, first], ...(code === 'o' ? rest : []).map((piece): CastEvent => [0, code, piece])];
}
