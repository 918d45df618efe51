// Results for each test of a check, and the files that ran, with no change to the project or the command.
import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Report, TestResult } from '../../../core/proof/report';
import { attempt } from '../../system/attempt';
import type { Environment } from '../../system/environment';
import { stampOf } from '../../system/files';
import { hookedEnvironment } from './environment';
import { readFindings, valuesOf } from './findings';
import { Project } from './project';
import { tidyResults } from './results';
import { watchedExtensions } from './watched';

export interface WatchRequest {
  /** The repository's root. */
  root: string;
  /** Where the command runs, at or under `root`. */
  cwd: string;
  /** An existing, empty and private folder outside the project. */
  folder: string;
  env: Environment;
  command: string;
  /** A JUnit file that the command writes, from `cwd`. */
  junit?: string;
}

export interface Watch {
  /** The whole environment to run the command with. */
  env: Environment;
  /** For when all of the command's processes have ended. It throws only a `Problem` about the JUnit file. */
  read(): Promise<Report>;
}

export function watchTests({ root, cwd, folder: given, env, command, junit }: WatchRequest): Watch {
  // Node tells a hook its own place with links resolved.
  const folder = realpathSync(given);
  const startedMs = Date.now() + 1;
  const readNamedFile = junit ? watchJUnit(root, cwd, junit) : () => [];
  return {
    env: hookedEnvironment(folder, env, command),
    async read(): Promise<Report> {
      const project = new Project(resolve(root));
      const findings = readFindings(folder);
      const seen = tidyResults(valuesOf(findings, 'test'), project);
      const named = tidyResults(await readNamedFile(), project);
      const ran = project.sourcesAmong(valuesOf(findings, 'ran'));
      return {
        tests: [...seen, ...notAmong(seen, named)],
        ran,
        watched: watchedExtensions({ project, findings, ran, command, startedMs }),
        exits: project.sourcesAmong(valuesOf(findings, 'exit')),
      };
    },
  };
}

/** A file that the command has not written is left from before. */
function watchJUnit(root: string, cwd: string, name: string): () => Promise<TestResult[]> {
  const stamp = (): string => attempt(() => stampOf(resolve(cwd, name))) ?? 'missing';
  const before = stamp();
  return async () =>
    [before, 'missing'].includes(stamp()) ? [] : (await import('./junit')).readJUnit(root, cwd, name);
}

/** The runner that wrote the JUnit file may be one that was watched too. Writers join a test's groups in many ways. */
function notAmong(seen: TestResult[], named: TestResult[]): TestResult[] {
  const letters = (name: string): string => name.replace(/[\s>/:]+/g, '');
  const forms = ({ name }: TestResult): string[] => [name, name.split(' > ').at(-1) ?? name].map(letters);
  // With the outcome, so that a namesake never hides a failure.
  const known = new Set(seen.flatMap((test) => forms(test).map((form) => `${test.status} ${form}`)));
  return named.filter((test) => !forms(test).some((form) => known.has(`${test.status} ${form}`)));
}
