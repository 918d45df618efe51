// Listens to node:test's own stream of events. A reporter of ours would displace the default one, and upset the count
// of destinations that the project gives for its own.
import EventEmitter from 'node:events';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { quietly, tellTests, wholeFailure } from '../hook/tell';
import { errorText } from './error-text';
import { filesOnStack } from './exits';
import { pathOf } from './loaded';
import { isDependency, mainScript, runsAllTestFiles } from './main-script';
import { becomeOutermost, isOutsideRunners } from './outermost';

interface TestEvent {
  name: string;
  nesting: number;
  file?: string;
  skip?: unknown;
  todo?: unknown;
  details?: { type?: string; error?: { failureType?: string; cause?: unknown; signal?: string | null } };
}

const isStartedByRunner = Boolean(process.env.NODE_TEST_CONTEXT);

let isReporting = false;
let hasFailure = false;
/** What went wrong outside any test. */
let trouble: string | undefined;

export function watchNodeTest(): void {
  if (!isOutsideRunners()) return;
  isReporting = (isStartedByRunner || runsAllTestFiles) && becomeOutermost();
  let isListening = false;

  (runsAllTestFiles ? onEarlierTestsStream : onTestsStream)((stream) => {
    if (isListening) return;
    const startsFiles = !runsAllTestFiles && filesOnStack().includes('node:internal/test_runner/runner');
    if (startsFiles && !isOutsideRunners()) return;
    if (startsFiles) return followFiles(stream);
    isReporting ||= becomeOutermost();
    isListening = true;
    if (isReporting) followTests(stream);
  });
  process.on('uncaughtExceptionMonitor', (error) => {
    trouble = quietly(() => errorText(error));
  });
  process.on('exit', (code) => quietly(() => reportFile(Number(process.exitCode ?? code))));
}

/** The class is not exported, but like every emitter it is set up by `EventEmitter.init`. */
function onTestsStream(listener: (stream: EventEmitter) => void): void {
  const init: (...args: unknown[]) => void = Reflect.get(EventEmitter, 'init');
  Reflect.set(EventEmitter, 'init', function (this: EventEmitter, ...args: unknown[]) {
    init.apply(this, args);
    if (this.constructor?.name === 'TestsStream') quietly(() => listener(this));
  });
}

/** With all files in one process, the stream is made before the preload runs. It is met at its first event. */
function onEarlierTestsStream(listener: (stream: EventEmitter) => void): void {
  const { prototype }: typeof import('node:stream').Readable = require('node:stream').Readable;
  prototype.emit = function (this: EventEmitter, name: string | symbol, ...args: unknown[]): boolean {
    if (this.constructor?.name === 'TestsStream') {
      Reflect.deleteProperty(prototype, 'emit');
      quietly(() => listener(this));
    }
    return EventEmitter.prototype.emit.call(this, name, ...args);
  };
}

/** Each file's own process reports its tests: the runner above it knows where a test was defined, not who ran it. */
function followTests(stream: EventEmitter): void {
  const open: { name: string; isParent: boolean }[] = [];
  on(stream, 'test:start', ({ name, nesting }: TestEvent) => {
    open.length = nesting;
    for (const above of open) above.isParent = true;
    open.push({ name, isParent: false });
  });
  on(stream, 'test:diagnostic', ({ message }: { message: string }) => {
    if (/^(Error|Warning): /.test(message)) trouble ??= message;
  });

  const finish = (event: TestEvent, outcome: 'passed' | 'failed'): void => {
    const { name, nesting, details } = event;
    const status = [event.skip, event.todo].some((flag) => flag !== undefined && flag !== false) ? 'skipped' : outcome;
    const isGroup = details?.type === 'suite' || open[nesting]?.isParent;
    if (isGroup && (status !== 'failed' || details?.error?.failureType === 'subtestsFailed')) return;

    const file = runsAllTestFiles ? event.file && pathOf(event.file) : mainScript || undefined;
    const message = status === 'failed' ? errorText(details?.error?.cause ?? details?.error) : undefined;
    hasFailure ||= status === 'failed';
    const names = [...open.slice(0, nesting).map((group) => group.name), name];
    const standsForFile = nesting === 0 && resolve(name) === file;
    if (!standsForFile) tellTests([{ name: names.join(' > '), file, status, message }]);
    else if (message) tellTests([wholeFailure(file, message)]);
  };
  on(stream, 'test:pass', (event: TestEvent) => finish(event, 'passed'));
  on(stream, 'test:fail', (event: TestEvent) => finish(event, 'failed'));
}

/** Only the runner knows of a file that was killed or ran out of time. */
function followFiles(stream: EventEmitter): void {
  on(stream, 'test:fail', ({ name, nesting, file, details }: TestEvent) => {
    if (nesting > 0 || !file || resolve(name) !== resolve(file)) return;
    const { cause, signal } = details?.error ?? {};
    tellTests([wholeFailure(resolve(file), signal ? `Its process was ended by ${signal}.` : errorText(cause))]);
  });
}

function reportFile(code: number): void {
  if (code === 0 || hasFailure || !mainScript || !(isReporting || isUnloadedTestFile())) return;
  tellTests([wholeFailure(mainScript, trouble ?? `Its process exited with code ${code}.`)]);
}

/** Under plain `node FILE`, a file that fails before its first test has shown no other sign of being one. */
function isUnloadedTestFile(): boolean {
  if (!trouble || !isOutsideRunners() || isDependency(mainScript)) return false;
  return /['"]node:test['"]/.test(readFileSync(mainScript, 'utf8'));
}

function on<Event>(stream: EventEmitter, name: string, listener: (event: Event) => void): void {
  stream.on(name, (event: Event) => quietly(() => listener(event)));
}
