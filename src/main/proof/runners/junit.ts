import { lstatSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { Problem } from '../../../core/problem';
import type { TestResult } from '../../../core/proof/report';
import { causeOf, inside, relativeWithin } from '../../system/files';

const MAX_MB = 32;

interface Element {
  tag: string;
  attributes: Record<string, string | undefined>;
  children: Element[];
  text: string;
}

/** A node in the parser's ordered form: its tag holds its children. */
type Parsed = Record<string, unknown>;

/** `name` is the path as the person gave it, from `cwd`. No link may lead it out of the repository's `root`. */
export function readJUnit(root: string, cwd: string, name: string): TestResult[] {
  try {
    const named = resolve(cwd, name);
    const path = relativeWithin(root, named) === undefined ? named : inside(root, named);
    const stats = lstatSync(path);
    if (!stats.isFile()) throw new Error('it is not a file');
    if (stats.size > MAX_MB * 2 ** 20) throw new Error(`it is larger than the limit of ${MAX_MB} MB`);
    const roots = parse(decode(readFileSync(path))).filter(({ tag }) => tag === 'testsuites' || tag === 'testsuite');
    if (!roots.length) throw new Error('it has no <testsuites> or <testsuite> at its top');
    return roots.flatMap((top) => casesIn(top, [], undefined, cwd));
  } catch (error) {
    throw new Problem(`Cannot read the JUnit file ${name}: ${causeOf(error).replace(/\.$/, '')}.`);
  }
}

/** XML names its own encoding. */
function decode(bytes: Buffer): string {
  const mark = { fffe: 'utf-16le', feff: 'utf-16be', efbb: 'utf-8' }[bytes.toString('hex', 0, 2)];
  const declared = /^<\?xml[^>]*encoding=["'](?!utf-16)([\w-]+)/i.exec(bytes.toString('latin1', 0, 200))?.[1];
  return new TextDecoder(mark ?? declared ?? 'utf-8').decode(bytes);
}

function parse(text: string): Element[] {
  const xml = text.trim();
  if (!xml) throw new Error('it is empty');
  const verdict = XMLValidator.validate(xml);
  if (verdict !== true) throw new Error(`it is not XML (line ${verdict.err.line}: ${verdict.err.msg.slice(0, 200)})`);
  const parser = new XMLParser({
    preserveOrder: true,
    ignoreAttributes: false,
    attributeNamePrefix: '',
    removeNSPrefix: true,
    parseTagValue: false,
    trimValues: false,
    // Its own decoding would expand the entities that a document defines.
    processEntities: false,
    cdataPropName: '#cdata',
  });
  return elementsOf(parser.parse(xml));
}

function elementsOf(nodes: Parsed[]): Element[] {
  return nodes.flatMap(({ ':@': attributes = {}, ...node }) => {
    const [tag, content] = Object.entries(node)[0] ?? [];
    if (!tag || tag.startsWith('#') || !Array.isArray(content)) return [];
    const decoded = Object.entries(attributes as Parsed).map(([key, value]) => [key, unescaped(String(value))]);
    return { tag, attributes: Object.fromEntries(decoded), children: elementsOf(content), text: textOf(content) };
  });
}

function textOf(nodes: Parsed[]): string {
  const textIn = (node: Parsed | undefined): string => String(node?.['#text'] ?? '');
  return nodes.map((node) => textIn((node['#cdata'] as Parsed[] | undefined)?.[0]) + unescaped(textIn(node))).join('');
}

const ENTITIES: Record<string, string> = { lt: '<', gt: '>', amp: '&', quot: '"', apos: "'" };

function unescaped(text: string): string {
  return text.replace(/&(?:(lt|gt|amp|quot|apos)|#(\d+|x[\da-fA-F]+));/g, (whole, name?: string, number?: string) => {
    const code = Number(`0${number}`);
    return name ? (ENTITIES[name] ?? whole) : code <= 0x10ffff ? String.fromCodePoint(code) : whole;
  });
}

function casesIn(element: Element, groups: string[], fileAbove: string | undefined, cwd: string): TestResult[] {
  const { tag, attributes, children } = element;
  const file = attributes.file ?? attributes.filepath ?? fileAbove;
  if (tag === 'testsuites') return children.flatMap((child) => casesIn(child, groups, file, cwd));
  if (tag === 'testsuite')
    return children.flatMap((child) => casesIn(child, [...groups, attributes.name ?? ''], file, cwd));
  if (tag !== 'testcase') return [];

  // Many writers repeat the suite or the name as the class.
  const names = new Set([...groups, attributes.classname, attributes.name].map((part) => part?.trim()).filter(Boolean));
  const failures = children.filter((child) => child.tag === 'failure' || child.tag === 'error');
  const isSkipped =
    children.some((child) => child.tag === 'skipped') || /^(skipped|disabled|notrun)$/i.test(attributes.status ?? '');
  const hasFailed = failures.length > 0 || /^(fail|failed|failure|error)$/i.test(attributes.status ?? '');
  return [
    {
      name: [...names].join(' > ') || 'Unnamed test',
      file: file && resolve(cwd, file.replaceAll('\\', '/')),
      status: hasFailed ? 'failed' : isSkipped ? 'skipped' : 'passed',
      message: failures.map(failureText).join('\n'),
    },
  ];
}

function failureText({ attributes: { message = '' }, text }: Element): string {
  const body = text.trim();
  return body.slice(0, message.length + 200).includes(message) ? body : `${message}\n${body}`;
}
