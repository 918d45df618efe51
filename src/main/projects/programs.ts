// Programs that the person has pointed at. Each gets a launcher under its usual name, in a folder that leads the PATH.

import { chmodSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import which from 'which';
import * as z from 'zod';
import { Problem } from '../../core/problem';
import { ADAPTERS } from '../agents/registry';
import type { Environment } from '../system/environment';
import { isWindows } from '../system/platform';
import { outputOf } from '../system/program';
import { quoted } from '../system/quoting';
import { readStored, save, writeStored } from '../system/stored';
import { launcherText } from '../system/windows/shim';

const PATIENCE_MS = 15_000;
const storedSchema = z.object({ programs: z.record(z.string(), z.string()).default({}) });

const launchersIn = (home: string): string => join(home, 'programs');

export function withChosenPrograms(home: string, env: Environment): Environment {
  return { ...env, PATH: [launchersIn(home), env.PATH].filter(Boolean).join(delimiter) };
}

/** The path of each, by tool. */
export function chosenPrograms(home: string): Record<string, string> {
  return readStored(join(home, 'programs.json'), storedSchema).programs;
}

/** Without a program, the choice is forgotten. */
export async function chooseProgram(
  home: string,
  tool: string,
  program: string | undefined,
  env: Environment,
): Promise<void> {
  if (tool !== 'git' && !Object.values(ADAPTERS).some(({ requires }) => requires?.program === tool))
    throw new Problem(`There is no program to choose for "${tool}".`, 'not-found');
  const { [tool]: _, ...others } = chosenPrograms(home);
  const launcher = join(launchersIn(home), isWindows ? `${tool}.cmd` : tool);
  if (program) {
    if (dirname(program) === launchersIn(home))
      throw new Problem('That is only a launcher. Choose the program itself.');
    await requireStart(program, env);
    save(launcher, launcherOf(program), { isPrivate: true });
    chmodSync(launcher, 0o755);
  } else rmSync(launcher, { force: true });
  writeStored(join(home, 'programs.json'), { programs: { ...others, [tool]: program } });
}

/** Its own folder goes last on the PATH, because a version manager keeps the Node.js that it needs beside it. */
function launcherOf(program: string): string {
  if (isWindows) return launcherText(program);
  return `#!/bin/sh\nPATH="$PATH":${quoted(dirname(program))}\nexec ${quoted(program)} "$@"\n`;
}

async function requireStart(program: string, env: Environment): Promise<void> {
  if (!isAbsolute(program) || !(await which(program, { nothrow: true })))
    throw new Problem(`${program} is not a program.`);
  const PATH = [env.PATH, dirname(program)].join(delimiter);
  await outputOf(
    { program, args: ['--version'], env: { ...env, PATH } },
    { cwd: tmpdir(), timeout: PATIENCE_MS },
  ).catch(() => {
    throw new Problem(`${program} does not start, or does not tell its version. Choose another program.`);
  });
}
