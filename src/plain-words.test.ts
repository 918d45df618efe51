import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { parseSync, Visitor } from 'vite';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { unplainIn } from '../e2e/support/plain-words';
import { filesIn } from '../e2e/support/stored';
import { root } from '../e2e/support/world';

/** Whatever these say is for the window. */
const WORDING = [
  /^src\/renderer\/.*(?<!\.test)\.tsx?$/,
  /^src\/main\/desktop\/(menu|pickers|presence|quit|run-alerts|staying)\.ts$/,
  /^src\/core\/run\/(activity|branching|command-words|holds|news|words)\.ts$/,
  /^src\/core\/schedule\/(policy|times|words)\.ts$/,
  /^src\/core\/(proof\/words|flow\/variables)\.ts$/,
];
/** Their values are for programs, or are examples of what a field or a variable holds. */
const UNREAD = /^(className|key|draftKey|style|placeholder|example|particulars|command)$/;

/** The texts in a source file that read as words, and not as names in the code. */
function textsIn(file, source) {
  const texts = [];
  let unreadUntil = 0;
  const add = (
    { start },
    text,
    isShown = /[a-z] | [a-z]|^[A-Z][a-z]+$|^HEAD$/i.test(text) && !/^[a-z]\w*$/.test(text),
  ) => {
    if (isShown && start >= unreadUntil) texts.push(text.replace(/\s+/g, ' ').trim());
  };
  const skip = (name, { end }) => {
    if (UNREAD.test(name ?? '')) unreadUntil = Math.max(unreadUntil, end);
  };
  new Visitor({
    JSXAttribute: (node) => skip(node.name.name, node),
    Property: (node) => skip(node.key.name, node),
    JSXText: (node) => add(node, node.value, true),
    Literal: (node) => typeof node.value === 'string' && add(node, node.value),
    TemplateLiteral: (node) => add(node, node.quasis.map(({ value }) => value.cooked).join('1')),
    CallExpression: (node) => {
      const [, noun] = node.arguments;
      if (node.callee.name === 'countWords' && noun?.value) add(noun, `1 ${noun.value}`);
      if (node.callee.property?.name === 'startsWith') unreadUntil = Math.max(unreadUntil, node.end);
    },
  }).visit(parseSync(file, source).program);
  return texts;
}

const faultsIn = (file, texts) => texts.filter((text) => unplainIn(text).length).map((text) => `${file}: ${text}`);
const filesOf = (folder) => filesIn(join(root, folder)).map((file) => relative(root, file).replaceAll('\\', '/'));
const read = (file) => readFileSync(join(root, file), 'utf8');

test('jargon and commands are found in every kind of text, and not in the names of the code', () => {
  const source = `<p className="an item" title="Pipeline" onClick={() => go('turn', 'item')}>
    Its worktree {countWords(2, 'attempt')} {\`After turn \${n}\`} {'Run git config first'} Turn on</p>`;
  expect(textsIn('a.tsx', source).flatMap(unplainIn)).toEqual([
    'Pipeline',
    'worktree',
    'attempt',
    'turn 1',
    'git config',
  ]);
});

test("the window's own texts are in plain words", () => {
  const files = filesOf('src').filter((file) => WORDING.some((pattern) => pattern.test(file)));
  expect(files.length).toBeGreaterThan(100);
  expect(files.flatMap((file) => faultsIn(file, textsIn(file, read(file))))).toEqual([]);
});

test('the built-in templates are described in plain words', () => {
  const files = filesOf('templates').filter((file) => file.endsWith('.yaml'));
  expect(files).not.toEqual([]);
  const faults = files.flatMap((file) => {
    const { description, loops } = parse(read(file));
    return faultsIn(file, [description, ...Object.values(loops).flatMap(({ name = '', input = '' }) => [name, input])]);
  });
  expect(faults).toEqual([]);
});
