import { expect, test } from 'vitest';
import { hostText, parseHost } from './host';

test.each([
  ['server', 'server'],
  [' ada@server.example.com ', 'ada@server.example.com'],
  ['ssh://ada@192.0.2.7:2222/', 'ada@192.0.2.7:2222'],
  ['ada@corp@server:022', 'ada@corp@server:22'],
  ['ada@2001:db8::1', 'ada@2001:db8::1'],
  ['[2001:db8::1]:22', '[2001:db8::1]:22'],
])('%s is a host', (text, spelling) => {
  expect(hostText(parseHost(text))).toBe(spelling);
});

test.each([
  '',
  '-oProxyCommand=x',
  'ada@-v',
  '-l@server',
  '@server',
  'a b',
  'a;b',
  '$(a)@b',
  'a\nb',
  '%h',
  'server:0',
  'server:65536',
  'server:',
  'ssh://server/path',
  'a'.repeat(401),
])('%j is none', (text) => {
  expect(parseHost(text)).toBeTypeOf('string');
});
