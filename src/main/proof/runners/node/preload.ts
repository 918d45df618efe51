// Runs first in every Node process and thread of a check, through NODE_OPTIONS.
import { isMainThread } from 'node:worker_threads';
import { quietly, tell } from '../hook/tell';
import { watchChildren } from './children';
import { watchCommonJs } from './common-js';
import { watchExits } from './exits';
import { watchJest } from './jest';
import { noteLoaded, watchModules, watchSandboxes } from './loaded';
import { isRunning } from './main-script';
import { watchNodeTest } from './node-test';
import { becomeOutermost } from './outermost';
import { watchVitest } from './vitest';

const PACKAGE_MANAGERS = ['npm', 'pnpm', 'yarn', 'corepack'];
/** Their results are not read, but a runner that their tests start is not the outermost. */
const OTHER_RUNNERS = ['mocha', 'ava', 'jasmine', 'tap', 'tape', 'uvu', 'qunit'];
const BROWSER_RUNNERS = ['karma', 'cypress', 'playwright', '@playwright/test', '@web/test-runner', '@wdio/cli'];

function watch(): void {
  if (isMainThread) quietly(watchChildren);
  if (isRunning(...PACKAGE_MANAGERS)) return;
  if (isRunning(...BROWSER_RUNNERS)) tell({ blind: 'node' });
  if (isRunning(...OTHER_RUNNERS, ...BROWSER_RUNNERS)) becomeOutermost();

  watchCommonJs((module) => {
    noteLoaded(module.filename);
    return watchJest(module);
  });
  for (const hook of [watchSandboxes, watchModules]) quietly(hook);
  if (isMainThread) for (const hook of [watchExits, watchNodeTest, watchVitest]) quietly(hook);
}

quietly(watch);
