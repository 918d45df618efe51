import { expect, test } from 'vitest';
import { CastReader } from './asciicast';

const V2 =
  '{"version":2,"width":90,"height":20,"title":"Demo"}\n[0.5,"o","a"]\n[0.7,"i","pw"]\n[1.5,"r","50x10"]\n[2,"o","b"]\n';
const V3 =
  '{"version":3,"term":{"cols":90,"rows":20},"title":"Demo"}\n# a comment\n[0.5,"o","a"]\n[0.2,"i","pw"]\n[0.8,"r","50x10"]\n[0.5,"o","b"]';

function read(text: string) {
  const reader = new CastReader();
  const events = text.split('\n').map((line) => reader.read(line));
  return [reader.header, ...events.filter(Boolean)];
}

test.each([
  ['of version 2', V2],
  ['of version 3', V3],
  ['with a byte order mark and empty lines', `\uFEFF\n${V2.replaceAll('\n', '\r\n\r\n')}`],
  ['with a torn last line', `${V2}[3,"o","to`],
])('a cast %s reads as version 3', (_, text) => {
  expect(read(text)).toEqual([
    { version: 3, term: { cols: 90, rows: 20 }, title: 'Demo' },
    [0.5, 'o', 'a'],
    [1, 'r', '50x10'],
    [0.5, 'o', 'b'],
  ]);
});

test.each([
  ['', 'it is empty'],
  ['{"version":1,"width":80,"height":24,"stdout":[]}', 'version 2 or 3'],
  [V2.replace('[0.7,', '[0.7'), 'line 3 is damaged'],
  [`${V2}["3","o","c"]`, 'line 6 is not an event'],
  [`${V2}[3,"o","c"],`, 'line 6 is not an event'],
  [`${V2}[1e999,"o","c"]`, 'more than a year'],
  [V2.replace('50x10', '99999x99999'), 'larger than 1000x500'],
])('a bad cast is refused with the reason: $1', (text, reason) => {
  expect(() => read(text)).toThrow(reason);
});
