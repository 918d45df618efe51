// What the runs of checks say, each by itself.
import type { Check } from '../flow/checks';
import { type CheckRun, labelOf } from './proof';
import type { TestResult } from './report';

/** What a shell exits with when it could not start the command at all. */
const COULD_NOT_START = [126, 127];
const NOT_FOUND = [
  /^(?:\S*sh|\S+\.sh): (?:line )?(?:\d+: )?(.+?): (?:(?:command )?not found|Permission denied|No such file or directory)$/m,
  /^make(?:\[\d+\])?: (\S+): (?:No such file or directory|Command not found)$/m,
  /^\S*env: \W?([^'’:]+)\W?: No such file or directory$/m,
  /^\S*python[\d.]*(?:\.exe)?: No module named (\S+)$/m,
  /^.+\/python[\d.]*: No module named (\S+)$/m,
  /^error: (?:no such command: |Failed to spawn: )`(\S+)`/m,
  /command not found: (\S+)$/m,
];

/** Whether a check started and came to its own end. */
export function hasRun({ exitCode }: { exitCode?: number }): boolean {
  return exitCode !== undefined && !COULD_NOT_START.includes(exitCode);
}

/** The program for want of which a check could not run. */
export function missingProgram({ exitCode, output, command, report }: CheckRun): string | undefined {
  if (!exitCode || report.tests.length) return undefined;
  const isUnstarted = COULD_NOT_START.includes(exitCode);
  // A shell's complaint also comes from scripts that go on and fail for another reason.
  const patterns = isUnstarted || /Error 127/.test(output) ? NOT_FOUND : NOT_FOUND.slice(3);
  const name = patterns.map((pattern) => pattern.exec(output)?.[1]).find(Boolean);
  return name ?? (isUnstarted ? command.trim().split(/\s/)[0] : undefined);
}

export function runsTests({ name }: Check): boolean {
  return name === 'tests' || name === 'custom';
}

export function testsOf(runs: CheckRun[]): TestResult[] {
  return runs.flatMap(({ report }) => report.tests);
}

export function failingIn(runs: CheckRun[]): TestResult[] {
  return testsOf(runs).filter(({ status }) => status === 'failed');
}

/**
 * A test that fails decides, since a command can hide it from the exit code. `excused` may fail, by label, and then so
 * may the command.
 */
export function passes(run: CheckRun, excused: string[]): boolean {
  const failing = failingIn([run]);
  if (failing.length === 0) return run.exitCode === 0;
  const allowed = new Set(excused);
  return hasRun(run) && failing.every((test) => allowed.has(labelOf(test)));
}

export function jobsOf(runs: CheckRun[]): number[] {
  return runs.flatMap(({ session }) => session ?? []);
}
