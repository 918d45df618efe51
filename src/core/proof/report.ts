// What one run of a check showed, test by test.

export interface TestResult {
  /** With the groups around it, joined by " > ". The same in every run, wherever the project lies. */
  name: string;
  /** From the repository's root, where the runner says or implies it. For Go, the package's folder. */
  file?: string;
  status: 'passed' | 'failed' | 'skipped';
  /** Why it failed, as plain text. */
  message?: string;
  /** It stands for a whole file or package that could not be loaded or built, or that failed outside any test. */
  isWhole?: boolean;
}

export interface Report {
  /** Empty if no runner that we know took part. Then only the exit code counts. */
  tests: TestResult[];
  /** The project's source files that were run, from the repository's root. */
  ran: string[];
  /** The extensions, such as `.py`, of which a file that is not in `ran` is known not to have run. */
  watched: string[];
  /** The project's files that ended a Node process with `process.exit` and code 0, other than its main script. */
  exits: string[];
}
