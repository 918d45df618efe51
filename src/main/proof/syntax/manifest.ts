import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { jsonIn } from '../../../core/formats/text';
import type { Fault, Source } from './types';

/** `JSON.parse` decides. Its message has no line, and may quote the file. */
export async function parseManifests(sources: Source[]): Promise<Fault[]> {
  return sources
    .filter(({ text }) => jsonIn(text) === undefined)
    .map(({ path, text }) => {
      const errors: ParseError[] = [];
      parse(text, errors, { disallowComments: true });
      const [first] = errors;
      const words = first ? printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&') : 'unexpected text';
      const line = text.slice(0, first?.offset ?? 0).split('\n').length;
      return { file: path, line, cause: `not valid JSON: ${words.toLowerCase()}` };
    });
}
