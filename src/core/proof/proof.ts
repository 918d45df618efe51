// What the checks have shown about one commit.

import type { Check } from '../flow/checks';
import type { Block } from '../run/permits';
import type { Report, TestResult } from './report';

export type Level = 'proven' | 'checked' | 'unchecked' | 'unchanged';

/** Why a check runs, where it is not on the work as it would be delivered. */
export type Trial =
  /** The project as it was. */
  | 'before'
  /** The new code, with the tests and their settings as they were. */
  | 'earlier-tests'
  /** The code as it was, with the new tests. */
  | 'new-tests'
  /** With the person's uncommitted edits. */
  | 'with-edits'
  /** With files of the person's that a copy lacks. */
  | 'with-extras'
  /** With the code broken on purpose, which a proposed check has to notice. */
  | 'spoiled'
  /** With the tests of a second opinion. */
  | 'opinion';

export type NamedTest = Pick<TestResult, 'name' | 'file' | 'message'>;

export interface CheckRun extends Check {
  /** Absent if it was read from the cache of another run. */
  session?: number;
  /** Absent when it timed out. */
  exitCode?: number;
  /** What failed comes first. */
  output: string;
  report: Report;
  /** What the sandbox kept it from, and whether it called some port on which nothing listened there. */
  blocks?: Block[];
  wasRefused?: boolean;
}

export interface Proof {
  level: Level;
  /** The files that it is about. Absent for work in place. */
  tree?: string;
  /** Known once the work has landed. */
  commit?: string;
  /** The tests that failed before and pass now. The first few have their earlier failure. */
  fixed: NamedTest[];
  /** The same for checks that give no result for each test, by command. */
  fixedChecks: string[];
  /** The checks that pass, by command. */
  checks: string[];
  /** How many tests passed before and still do. Absent without results for each test. */
  earlier?: number;
  /** Changed source files that no test ran, and those of which that is not known. */
  notRun: string[];
  unwatched: string[];
  /** The earlier tests that the person allowed to change. */
  allowed: string[];
  /** Those that still fail, as the person allowed. */
  excused: string[];
  flaky: string[];
  /** The person's ignored files, which were there for the checks. */
  local: string[];
  /** The person's uncommitted tests pass with it too, or it passes only with their edits. */
  edits?: 'pass' | 'needed';
  /** How many tests of a second opinion pass. Zero if it wrote none that ran. */
  opinion?: number;
  /** It was checked together with work that has been dropped since. */
  isLapsed?: boolean;
  /** The terminals that show each of these. */
  sessions: Partial<Record<Trial | 'work', number[]>>;
}

/** A reason to think that the checks pass only because they were made easier. */
export interface Doubt {
  /** A test's name, a check's command, or a file. */
  name: string;
  file?: string;
  why: 'fails' | 'lost' | 'skipped' | 'changed' | 'check' | 'exit' | 'tampers' | 'opinion';
  /** The test's own text. */
  before?: string;
  after?: string;
  /** How it fails. */
  message?: string;
}

export interface Doubts {
  /** The same for the same doubts about the same edits. */
  id: string;
  /** Only the first few have their texts. */
  list: Doubt[];
  /** What was changed in the tests and their settings. */
  patch: string;
}

export interface Failure {
  reason: string;
  output: string;
  /** The jobs whose whole output the agent can read. */
  logs: number[];
  /** By label, if all that failed are tests that failed before too. */
  oldTests?: string[];
  /** Some other test passes that did not. */
  hasProgress?: boolean;
}

/** What came of checking a task's work. A stage that has nothing to prove has none of it, or only a failure. */
export interface Finding {
  /** Stands for the files that were checked. */
  tree?: string;
  failure?: Failure;
  /** It passes only together with the person's uncommitted edits to these files. */
  neededEdits?: string[];
  doubts?: Doubts;
  /** What it comes to, if the person accepts the rest. */
  proof?: Proof;
  /** For work in place. */
  isUnchanged?: boolean;
}

/** How the checks stood before any agent worked. */
export interface Baseline {
  commands: string[];
  /** The first few have their message. */
  failing: NamedTest[];
  /** The checks that fail, by command. */
  failedChecks: string[];
  sessions: number[];
}

export function blankProof(level: Level): Proof {
  return {
    level,
    fixed: [],
    fixedChecks: [],
    checks: [],
    notRun: [],
    unwatched: [],
    allowed: [],
    excused: [],
    flaky: [],
    local: [],
    sessions: {},
  };
}

export function verifies({ level }: Proof): boolean {
  return level === 'proven' || level === 'checked';
}

/** Tells a test from those of its name in other files. */
export function labelOf({ name, file }: NamedTest): string {
  return file && !name.includes(file) ? `${name} (${file})` : name;
}

const WITH_MESSAGE = 20;

/** Small enough for the journal. */
export function named(tests: NamedTest[]): NamedTest[] {
  return tests.map(({ name, file, message }, at) => ({ name, file, message: at < WITH_MESSAGE ? message : undefined }));
}
