// YAML's syntax, read within bounds: a small text could otherwise take gigabytes, or minutes.
import {
  Composer,
  type CST,
  Document,
  isAlias,
  isCollection,
  isPair,
  isScalar,
  Lexer,
  type ParsedNode,
  Parser,
  type SchemaOptions,
} from 'yaml';

const MOST_TOKENS = 1_000_000;
const MOST_LEVELS = 100;
/** The library looks through all of them for each alias. */
const MOST_ANCHORS_AND_ALIASES = 50_000;
/** What all aliases together may stand for, in characters. Each value counts as some more, even an empty one. */
const MOST_REPEATED = 10 * 2 ** 20;
const VALUE_WEIGHT = 10;

class YamlFault extends Error {
  constructor(
    readonly offset: number,
    cause: string,
  ) {
    super(cause);
  }
}

/** With a `fault`, the document holds what could be read, and its aliases must not be expanded. */
export function yamlDocument(
  source: string,
  options: SchemaOptions = { merge: true },
): { document: Document; fault?: YamlFault } {
  let document: Document = new Document();
  try {
    // The library's own test for repeated keys takes quadratic time.
    const composer = new Composer({ ...options, uniqueKeys: false, logLevel: 'error' });
    const [first, second] = composer.compose(tokensOf(source), true, source.length);
    document = first ?? document;
    const [error] = document.errors;
    if (error) throw new YamlFault(error.pos[0], error.message);
    if (second) throw new YamlFault(second.range[0], 'The file holds several documents');
    checkKeysAndAliases(document);
    return { document };
  } catch (error) {
    if (error instanceof YamlFault) return { document, fault: error };
    throw error;
  }
}

function* tokensOf(source: string): Generator<CST.Token> {
  const parser = new Parser();
  let [tokens, marks] = [0, 0];
  const refusal = (what: string): YamlFault => new YamlFault(parser.offset, `The file ${what}`);
  // The library takes a lone CR for no line end, so such a file would be one comment. Offsets stay as they are.
  for (const lexeme of new Lexer().lex(source.replace(/\r(?!\n)/g, '\n'))) {
    // White space and the lexer's own markers sort before every other character.
    if (lexeme.charAt(0) > ' ' && ++tokens > MOST_TOKENS)
      throw refusal(`has more than ${MOST_TOKENS.toLocaleString('en')} keys, values and signs`);
    if ((lexeme[0] === '&' || lexeme[0] === '*') && ++marks > MOST_ANCHORS_AND_ALIASES)
      throw refusal(`has more than ${MOST_ANCHORS_AND_ALIASES.toLocaleString('en')} anchors and aliases`);
    if (parser.stack.length > MOST_LEVELS) throw refusal('is nested too deeply');
    for (const token of parser.next(lexeme)) {
      yield token;
      // Each further one would become an error of its own.
      if (token.type === 'error') return;
    }
  }
  yield* parser.end();
}

function checkKeysAndAliases({ contents }: Document): void {
  /** Undefined while the anchored value is being weighed. */
  const anchors = new Map<string, number | undefined>();
  let repeated = 0;

  function weightOf(value: unknown): number {
    if (isPair(value)) return weightOf(value.key) + weightOf(value.value);
    const node = value as ParsedNode | null;
    if (!node) return VALUE_WEIGHT;
    const [start, end] = node.range ?? [0, 0];
    if (isAlias(node)) {
      const weight = anchors.get(node.source);
      if (!anchors.has(node.source)) throw new YamlFault(start, `*${node.source} refers to no anchor`);
      if (weight === undefined) throw new YamlFault(start, 'An alias stands inside what it names');
      repeated += weight;
      if (repeated > MOST_REPEATED) throw new YamlFault(start, "The file's aliases stand for more than 10 MB");
      return weight;
    }
    if (node.anchor) anchors.set(node.anchor, undefined);
    const weight = VALUE_WEIGHT + (isCollection(node) ? weightOfAll(node.items) : end - start);
    if (node.anchor) anchors.set(node.anchor, weight);
    return weight;
  }

  function weightOfAll(items: unknown[]): number {
    const keys = new Set<unknown>();
    let weight = 0;
    for (const item of items) {
      if (isPair(item) && isScalar(item.key)) {
        const { value, range } = item.key;
        if (keys.has(value)) throw new YamlFault(range?.[0] ?? 0, `The key "${String(value)}" is repeated`);
        keys.add(value);
      }
      weight += weightOf(item);
    }
    return weight;
  }

  weightOf(contents);
}
