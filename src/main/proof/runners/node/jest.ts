// Jest adds each file's results to its total through one function, whichever reporters and wrappers are in use.
import type Module from 'node:module';
import type { TestResult } from '../../../../core/proof/report';
import { tellTests, wholeFailure } from '../hook/tell';
import { becomeOutermost } from './outermost';
import { spy } from './spy';

interface FileResult {
  testFilePath: string;
  failureMessage?: string | null;
  testExecError?: { message?: string };
  testResults: { ancestorTitles: string[]; title: string; status: string; failureMessages: string[] }[];
}

const ENTRY = /[\\/]@jest[\\/](core|test-result)[\\/]build[\\/](?:index|jest)\.js$/;

let isReporting = false;

/** Gives what to do once the module has run. */
export function watchJest(module: Module): (() => void) | undefined {
  const name = ENTRY.exec(module.filename)?.[1];
  if (name === 'core') isReporting ||= becomeOutermost();
  if (name !== 'test-result') return undefined;
  return () => {
    // Its own exports cannot be replaced.
    const copy = Object.defineProperty({ ...module.exports }, '__esModule', { value: true });
    spy(copy, 'addResult', ([, file]: [unknown, FileResult]) => isReporting && tellTests(resultsOf(file)));
    module.exports = copy;
  };
}

function resultsOf({ testFilePath: file, testResults, testExecError, failureMessage }: FileResult): TestResult[] {
  const tests = testResults.map(
    ({ ancestorTitles, title, status, failureMessages }): TestResult => ({
      name: [...ancestorTitles, title].join(' > '),
      file,
      status: status === 'passed' || status === 'failed' ? status : 'skipped',
      message: status === 'failed' ? failureMessages.join('\n') : undefined,
    }),
  );
  if (!testExecError) return tests;
  const message = testExecError.message || failureMessage || '';
  return [...tests, wholeFailure(file, message)];
}
