// Reads Vitest's own state whenever it calls its reporters. A `--reporter` flag would displace the configured ones.
import Module from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { TestResult } from '../../../../core/proof/report';
import { quietly, tell, tellTests, wholeFailure } from '../hook/tell';
import { errorText } from './error-text';
import { noteLoaded } from './loaded';
import { isDependency, isRunning } from './main-script';
import { becomeOutermost } from './outermost';
import { HAND_OVER, type Loaded, withHandOver } from './vitest-source';

// The parts of Vitest 1 to 4 that are used here.
interface ListedTask {
  name: string;
  tasks?: ListedTask[];
  result?: { state: string; errors?: unknown[] };
}

interface TestFile extends ListedTask {
  filepath: string;
}

interface Server {
  config: { configFileDependencies: string[] };
  moduleGraph: { idToModuleMap: Map<string, unknown> };
}

interface Vitest {
  report(event: string, ...args: unknown[]): unknown;
  state: { getFiles(): TestFile[]; getUnhandledErrors(): { VITEST_TEST_PATH?: string }[] };
  projects: { config: { browser?: { enabled?: boolean }; pool?: string }; vite?: Server; server?: Server }[];
}

interface SynchronousHooks {
  registerHooks?(hooks: {
    load(url: string, context: object, next: (url: string, context: object) => Loaded): Loaded;
  }): {
    deregister(): void;
  };
}

const PROGRESS = ['onTaskUpdate', 'onTestModuleEnd'];
const END = ['onFinished', 'onTestRunEnd'];
const NODE_POOLS = /^(forks|threads|vmForks|vmThreads|typescript)$/;
/** Vitest may leave these to Node, in a worker that it then kills before the worker can say what they imported. */
const LEFT_TO_NODE = /\.mjs$|\.cjs\.js$|\/dist\//;

const reported = new WeakSet<object>();

export function watchVitest(): void {
  if (!isRunning('vitest') || !becomeOutermost()) return;
  const hooks = (Module as SynchronousHooks).registerHooks?.({
    load: (url, context, next) => withHandOver(url, next(url, context)),
  });
  if (!hooks) Module.register(pathToFileURL(join(__dirname, 'vitest-loader.cjs')));

  Reflect.set(globalThis, Symbol.for(HAND_OVER), ({ prototype }: { prototype: Vitest }) =>
    quietly(() => {
      hooks?.deregister();
      const { report } = prototype;
      prototype.report = function (event, ...args) {
        quietly(() => follow(this, event));
        return report.call(this, event, ...args);
      };
    }),
  );
}

function follow(vitest: Vitest, event: string): void {
  const isEnd = END.includes(event);
  if (!isEnd && !PROGRESS.includes(event)) return;
  for (const file of vitest.state.getFiles()) {
    const isOver = isEnd || /^(pass|fail)$/.test(file.result?.state ?? '');
    if (isOver && isNew(file)) tellTests(resultsOf(file));
  }
  if (!isEnd) return;
  const errors = vitest.state.getUnhandledErrors().filter(isNew);
  tellTests(errors.map((error) => wholeFailure(error.VITEST_TEST_PATH, errorText(error))));
  noteFiles(vitest);
}

function isNew(thing: object): boolean {
  return !reported.has(thing) && Boolean(reported.add(thing));
}

function resultsOf(file: TestFile): TestResult[] {
  const below = (task: ListedTask, above: string[]): TestResult[] => {
    const names = [...above, task.name];
    const state = task.result?.state;
    const status = state === 'pass' ? 'passed' : state === 'fail' ? 'failed' : 'skipped';
    const own: TestResult = { name: names.join(' > '), file: file.filepath, status, message: failureOf(task) };
    if (!task.tasks) return [own];
    return [...task.tasks.flatMap((child) => below(child, names)), ...(own.message ? [own] : [])];
  };
  const failure = failureOf(file);
  const tests = file.tasks?.flatMap((task) => below(task, [])) ?? [];
  return failure ? [...tests, wholeFailure(file.filepath, failure)] : tests;
}

function failureOf({ result }: ListedTask): string | undefined {
  return result?.state === 'fail' ? result.errors?.map(errorText).join('\n') : undefined;
}

function noteFiles({ projects }: Vitest): void {
  for (const project of projects) {
    const { browser, pool = 'forks' } = project.config;
    if (browser?.enabled || !NODE_POOLS.test(pool)) tell({ blind: 'node' });
    const server = project.vite ?? project.server;
    // The configuration runs as a bundle, under another name.
    for (const path of server?.config.configFileDependencies ?? []) noteLoaded(join(path));
    for (const path of server?.moduleGraph.idToModuleMap.keys() ?? []) {
      if (LEFT_TO_NODE.test(path) && !isDependency(path)) tell({ imported: path });
    }
  }
}
