import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeWorld } from '../../../e2e/support/make-world';
import { isInert, textOf } from './inert-files';

test('only a listed kind of file, which starts as its name says and is no program, goes to the system', () => {
  const { dir } = makeWorld({}, { git: false });
  const made = (name, text, mode = 0o644) => {
    writeFileSync(join(dir, name), text, 'latin1');
    chmodSync(join(dir, name), mode);
    return join(dir, name);
  };
  const inert = [made('a.md', '# Notes'), made('B.TXT', ''), made('c.png', '\x89PNG\r\n\0')];
  const others = [
    ...['a.desktop', 'a.command', 'a.bat', 'a.exe', 'a.js', 'a.py', 'a.html', 'a.svg', 'a.md.lnk', 'Makefile'].map(
      (name) => made(name, 'Words'),
    ),
    made('run.md', '# Notes', 0o755),
    made('script.txt', '#!/bin/sh'),
    made('page.txt', ' <html>'),
    made('launcher.txt', '# A comment\n[Desktop Entry]'),
    made('false.png', 'Words'),
    dir,
  ];
  expect([...inert, ...others].filter(isInert)).toEqual(inert);
  expect([inert[0], inert[2], dir].map(textOf)).toEqual(['# Notes', undefined, undefined]);
});
