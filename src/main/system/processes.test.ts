import { spawn, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { liveClaims, takeLock } from './lock';
import { fromPs, listProcesses, parsePs, startCount, startOf } from './processes';
import { mendSpawnHelper } from './spawn-helper';

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'ralph-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

test("macOS's table of processes is read without its zombies", () => {
  const table = [
    '    1     0     1 Ss   Mon Mar  2 08:00:01 2026     /sbin/launchd',
    '  812   800   812 Z+   Mon Mar  2 09:15:00 2026     <defunct>',
    '99901   812   812 S+   Tue Mar 17 23:59:59 2026     node my agent.js HOME=/Users/a b RALPH_TREE_x=1',
  ].join('\n');
  expect(parsePs(table).map(({ environment, ...entry }) => [entry, environment().includes('RALPH_TREE_x=')])).toEqual([
    [{ pid: 1, parent: 0, group: 1, started: 'MonMar20800012026' }, false],
    [{ pid: 99901, parent: 812, group: 812, started: 'TueMar172359592026' }, true],
  ]);
});

test.runIf(existsSync('/bin/ps'))('a real ps finds a live process and no ended one', () => {
  const started = expect.stringMatching(/^[A-Za-z]{6}\d{11,12}$/);
  expect(fromPs('-p', String(process.pid))).toMatchObject([{ pid: process.pid, parent: process.ppid, started }]);
  expect(fromPs('-p', String(spawnSync(process.execPath, ['-v']).pid))).toEqual([]);
});

test.runIf(process.platform === 'linux')('older processes are left out only while ids cannot have wrapped', () => {
  const startsBefore = startCount();
  const child = spawn('sleep', ['60']);
  onTestFinished(() => void child.kill());
  const idsSince = (origin) => listProcesses(origin).map(({ pid }) => pid);
  expect(idsSince({ pid: child.pid, startsBefore })).toContain(child.pid);
  for (const origin of [
    { pid: child.pid, startsBefore: startsBefore - 50_000 },
    { pid: 2 ** 23, startsBefore },
  ])
    expect(idsSince(origin)).toEqual(expect.arrayContaining([process.pid, child.pid]));
});

test('a claim holds only while its very process lives', () => {
  const folder = scratch();
  const ended = spawnSync(process.execPath, ['-v']).pid;
  for (const name of [`${ended}.${startOf(process.pid)}.ended`, `${process.pid}.1.reused`, '.DS_Store', 'stray'])
    writeFileSync(join(folder, name), '');
  const release = takeLock(folder, 'first') as () => void;
  expect(takeLock(folder, 'second')).toMatchObject({ pid: process.pid, purpose: 'first' });
  release();
  expect(liveClaims(folder)).toEqual([]);
});

test.skipIf(process.platform === 'win32')("macOS's spawn-helper is made executable before its first use", () => {
  const nodePty = scratch();
  const helper = join(nodePty, 'prebuilds', `darwin-${process.arch}`, 'spawn-helper');
  mkdirSync(dirname(helper), { recursive: true });
  writeFileSync(helper, '', { mode: 0o644 });
  mendSpawnHelper(nodePty);
  expect(statSync(helper).mode & 0o777).toBe(0o755);
});
