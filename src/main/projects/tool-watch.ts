// Notices an install or a sign-in, wherever it was made. It only looks at files, so it starts no agent's program.
import { lstatSync, statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import which from 'which';
import type { ToolChange } from '../../core/api/welcome';
import { ADAPTERS } from '../agents/registry';
import { inHome } from '../agents/shared/needs';
import { PROFILES } from '../engine/sandbox/credentials';
import { attempt } from '../system/attempt';
import type { Environment } from '../system/environment';

const EVERY_MS = 1500;
const AGENTS = Object.values(ADAPTERS).flatMap(({ requires }) => requires?.program ?? []);
const PROGRAMS = [...AGENTS, 'git', 'node', 'npm', 'curl', 'bwrap', 'socat'];
/** macOS always has a `git` on the PATH, which works only once this one is there. */
const APPLES_GIT = '/Library/Developer/CommandLineTools/usr/bin/git';

interface Surroundings {
  readonly env: Promise<Environment>;
  forgetEnvironment(): void;
}

interface Stamps {
  profiles: string;
  programs: string;
  /** By agent. */
  signIns: Map<string, string>;
}

export async function* watchTools(engine: Surroundings, signal?: AbortSignal): AsyncGenerator<ToolChange> {
  let before = stampsOf(await engine.env);
  for (;;) {
    await sleep(EVERY_MS, undefined, { signal, ref: false });
    const now = stampsOf(await engine.env);
    // An installer may have put a folder that we do not know on the PATH.
    if (now.profiles !== before.profiles) engine.forgetEnvironment();
    if (now.profiles !== before.profiles || now.programs !== before.programs) yield { kind: 'programs' };
    else
      for (const [tool, stamp] of now.signIns) if (stamp !== before.signIns.get(tool)) yield { kind: 'sign-in', tool };
    before = now;
  }
}

/** A change of permissions does not count: an agent may make one whenever it is asked whether it is ready. */
function stamp(paths: string[], look = statSync): string {
  const all = paths.map((path) => attempt(() => look(path, { throwIfNoEntry: false })));
  return all.map((stats) => stats && `${stats.ino} ${stats.size} ${stats.mtimeMs}`).join();
}

function stampsOf(env: Environment): Stamps {
  const programs = PROGRAMS.map((name) => which.sync(name, { path: env.PATH, nothrow: true }) ?? '');
  const signIns = Object.entries(ADAPTERS).flatMap(([kind, { needs }]): [string, string][] => {
    const own = programs[PROGRAMS.indexOf(kind)] ? attempt(() => needs?.(env)) : undefined;
    return own ? [[kind, stamp([...own.signIns, ...own.settings])]] : [];
  });
  return {
    profiles: stamp(PROFILES.map((name) => inHome(env, name))),
    // A link may go and come back between two looks, and lead to the same file.
    programs: stamp([...programs, APPLES_GIT]) + stamp(programs, lstatSync),
    signIns: new Map(signIns),
  };
}
