// A failed check's output, with what failed first.
import { paragraphs } from '../formats/markdown';
import { type CheckRun, labelOf, type NamedTest } from './proof';

const TOLD_IN_FULL = 8;
const NAMED = 60;
const MESSAGE_LENGTH = 1200;
const TAIL_LENGTH = 3000;
const SIGN =
  /^\s*(not ok|FAIL|ERROR|--- FAIL|panic:|Traceback|E {2,}|[✖✗×●]|\d+\) )|\b(FAILED|FAILURE|\w*Error:|Exception\b|error(\[\w+\]| TS\d+)?:)/;
const AROUND = { after: 8, length: 4000 };

export function failedTestsText(tests: NamedTest[]): string {
  const lines = tests.slice(0, NAMED).map((test, at) => {
    const message = at < TOLD_IN_FULL ? test.message?.slice(0, MESSAGE_LENGTH).trim() : undefined;
    return `Failed: ${labelOf(test)}${message ? `\n${message.replace(/^/gm, '    ')}` : ''}`;
  });
  return [...lines, ...(tests.length > NAMED ? [`And ${tests.length - NAMED} more.`] : [])].join('\n');
}

export function withTestsFirst(failed: NamedTest[], excerpt: string): string {
  return paragraphs([failedTestsText(failed), 'The output ends:', excerpt.slice(-TAIL_LENGTH)]);
}

/** For a runner that gives no results: the lines of a long log that speak of a failure, with those around them. */
export async function failureLines(lines: AsyncIterable<string>): Promise<string> {
  let [found, previous, left] = ['', '', 0];
  for await (const whole of lines) {
    const line = whole.slice(0, 400);
    const isSign = SIGN.test(line);
    if (isSign && left === 0) found += `${found && '…\n'}${previous}\n`;
    left = isSign ? AROUND.after + 1 : left;
    if (left > 0) [found, left] = [`${found}${line}\n`, left - 1];
    if (found.length > AROUND.length) break;
    previous = line;
  }
  return found.trim();
}

export function reportsOf(runs: Pick<CheckRun, 'command' | 'exitCode' | 'output'>[]): string {
  return paragraphs(
    runs.map(
      ({ command, exitCode, output }) =>
        `$ ${command} (${exitCode === undefined ? 'timed out' : `exit code ${exitCode}`})\n${output}`,
    ),
  );
}
