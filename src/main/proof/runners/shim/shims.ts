// Scripts that stand before a program on the PATH.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../../../system/environment';
import { isExecutable } from '../../../system/files';
import { quoted } from '../../../system/quoting';
import { shimFolder, WATCH_VARIABLE } from '../hook/protocol';

/** A shim for a program that is not there would mislead a script that asks whether it is. */
export function isOnPath(program: string, env: Environment): boolean {
  return (env.PATH ?? '').split(':').some((folder) => isExecutable(join(folder, program)));
}

/**
 * Gives the folder to put on the PATH. `lines` run unless a runner is above, and the real program follows.
 * The shim takes itself off the PATH, or a version manager's own shim could find it and call it in a circle.
 */
export function writeShim(folder: string, program: string, lines: string): string {
  const own = shimFolder(folder, program);
  const script = `#!/bin/sh
ralph_own=:${quoted(own)}:
ralph_path=":$PATH:"
while case $ralph_path in *"$ralph_own"*) ;; *) false ;; esac; do
  ralph_path="\${ralph_path%%"$ralph_own"*}:\${ralph_path#*"$ralph_own"}"
done
ralph_path=\${ralph_path#:}
PATH=\${ralph_path%:}
if [ "$${WATCH_VARIABLE}" = ${quoted(folder)} ]; then
${lines}
fi
exec ${program} "$@"
`;
  mkdirSync(own, { recursive: true });
  writeFileSync(join(own, program), script, { mode: 0o755 });
  return own;
}

/** For commands such as `PYTHONPATH=src pytest`, which replace a variable that a hook depends on. */
export function restoring(variable: string, entry: string, separator: string): string {
  return `case $${variable} in
  *${quoted(entry)}*) ;;
  *) export ${variable}=${quoted(entry)}"\${${variable}:+${separator}$${variable}}" ;;
esac`;
}

/** Under its permission model, Node 20 refuses to read a preload, and stops. */
export function sparingPermissions(preload: string): string {
  return `case " $* " in
  *" --experimental-permission "*) NODE_OPTIONS=\${NODE_OPTIONS#${quoted(preload)}}
esac`;
}

/** Hands a command that may run tests to the wrapper, on our own Node. The project's options for Node are set aside. */
export function wrapping(wrapper: string, program: string): string {
  return `for ralph_word do
  case $ralph_word in test | t)
    export RALPH_NODE_OPTIONS="$NODE_OPTIONS" NODE_OPTIONS= ELECTRON_RUN_AS_NODE=1
    exec ${quoted(process.execPath)} ${quoted(wrapper)} ${program} "$@"
  esac
done`;
}
