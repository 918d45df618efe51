import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { projectOf, runWatched } from '../support/watched-check';

const REPORT = `<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="all">
  <testsuite name="Cart" file="spec/cart.rb">
    <testcase classname="Cart" name="totals €5 &amp; more"/>
    <testsuite name="empty">
      <testcase name="007" file="./spec/empty.rb"><skipped/></testcase>
      <testcase name="refuses"><failure message="1 &lt; 2&#10;really"><![CDATA[at &amp; cart.rb:3]]></failure></testcase>
    </testsuite>
    <testcase classname="shop.Tax" name="loads"><error>&#27;[31mboom&#x1b;[0m</error></testcase>
  </testsuite>
</testsuites>
`;

function readBack(content: string | Buffer) {
  const world = projectOf({ 'app/keep': '' });
  writeFileSync(join(world.notes, 'report'), content);
  return runWatched(world, 'cp "$NOTES/report" out.xml', { junit: 'out.xml', under: 'app' });
}

test.each(
  Object.entries({
    'as it is': REPORT,
    'with a BOM and CRLF': `\ufeff${REPORT.replaceAll('\n', '\r\n')}`,
    'in UTF-16': Buffer.from(`\ufeff${REPORT.replace('UTF-8', 'UTF-16')}`, 'utf16le'),
    'with one suite at its top': REPORT.replace(/<\/?testsuites.*/g, ''),
  }),
)('a report is read %s', async (_, content) => {
  expect((await readBack(content)).tests).toEqual([
    { name: 'Cart > totals €5 & more', file: 'app/spec/cart.rb', status: 'passed' },
    { name: 'Cart > empty > 007', file: 'app/spec/empty.rb', status: 'skipped' },
    {
      name: 'Cart > empty > refuses',
      file: 'app/spec/cart.rb',
      status: 'failed',
      message: '1 < 2\nreally\nat &amp; cart.rb:3',
    },
    { name: 'Cart > shop.Tax > loads', file: 'app/spec/cart.rb', status: 'failed', message: 'boom' },
  ]);
});

test('a report left from before, or never written, gives nothing', async () => {
  const world = projectOf({ 'old.xml': REPORT });
  expect((await runWatched(world, 'true', { junit: 'old.xml' })).tests).toEqual([]);
  expect((await runWatched(world, 'rm old.xml', { junit: 'old.xml' })).tests).toEqual([]);
});

test.each([
  [REPORT.slice(0, 300), 'it is not XML (line'],
  ['', 'it is empty'],
  ['<html/>', 'it has no <testsuites> or <testsuite>'],
  [' '.repeat(33 * 2 ** 20), 'it is larger than the limit of 32 MB'],
])('a report that cannot be read is a problem: $1', async (content, cause) => {
  await expect(readBack(content)).rejects.toThrow(`Cannot read the JUnit file out.xml: ${cause}`);
});

test('its text is not trusted', async () => {
  const { tests } = await readBack(`<!DOCTYPE t [<!ENTITY big "expanded">]><testsuite>
    <testcase name="&big;&#7;&#10;b" file="../../outside"><failure>${'x'.repeat(9000)}</failure></testcase></testsuite>`);
  expect(tests).toEqual([{ name: '&big; b', status: 'failed', message: `${'x'.repeat(1999)}…` }]);
});

test('a test that was watched is not counted again from the report', async () => {
  const world = projectOf({ 'a.test.js': "require('node:test')('once', () => {});" });
  const command = 'node --test --test-reporter=junit --test-reporter-destination=out.xml';
  expect((await runWatched(world, command, { junit: 'out.xml' })).lines).toEqual(['passed a.test.js: once']);
});

test('cases outside any suite are read', async () => {
  expect((await readBack('<testsuites><testcase name="alone"/></testsuites>')).tests).toEqual([
    { name: 'alone', status: 'passed' },
  ]);
});
