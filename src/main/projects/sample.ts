import { mkdirSync, readdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import which from 'which';
import { type ProjectSettings, projectSettingsSchema } from '../../core/api/models';
import type { Environment } from '../system/environment';
import { freeName } from '../system/folders';
import { commitAll, initRepository } from '../system/git/init';
import { appRoot } from '../system/paths';
import { makePrivateFolder } from '../system/private-files';

export const SAMPLE_TASK = 'Fix isLeapYear, so that its tests pass.';

export function sampleSettings(): ProjectSettings {
  return projectSettingsSchema.parse({ agents: ['scripted'], checks: { tests: 'node leap-year.test.js' } });
}

/** A new copy of the sample project, as a git repository where there is git. */
export async function createSample(home: string, env: Environment): Promise<string> {
  const source = join(appRoot, 'resources', 'sample');
  const cwd = join(home, 'samples', freeName(join(home, 'samples'), 'leap-year'));
  makePrivateFolder(join(home, 'samples'));
  mkdirSync(cwd);
  for (const name of readdirSync(source)) writeFileSync(join(cwd, name), readFileSync(join(source, name)));

  if (which.sync('git', { path: env.PATH, nothrow: true })) {
    await initRepository({ cwd, env });
    await commitAll({ cwd, env }, 'Add a leap year function and its tests');
  }
  return realpathSync(cwd);
}

/** The sample has to run where Node is not installed, so our own runtime stands in for it, last on the PATH. */
export function withOwnNode(home: string, env: Environment): Environment {
  const folder = join(home, 'bin');
  makePrivateFolder(folder);
  writeFileSync(join(folder, 'node'), '#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec "$RALPH_RUNTIME" "$@"\n', {
    mode: 0o755,
  });
  return { ...env, RALPH_RUNTIME: process.execPath, PATH: [env.PATH, folder].join(delimiter) };
}
