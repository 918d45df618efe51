// What a Node process starts may be out of the preload's reach.
import childProcess from 'node:child_process';
import { existsSync } from 'node:fs';
import { OTHER_RUNTIMES, requireOption, shimFolder } from '../hook/protocol';
import { folder, tell } from '../hook/tell';
import { isOutsideRunners } from './outermost';
import { spy } from './spy';

const STARTS_NODE = /(^|[\s\\/"'])(node|npm|npx|pnpm|yarn|tsx)(\.exe|\.cmd)?($|[\s"'])|\.[cm]?[jt]s($|[\s"'])/;
const PRELOAD = requireOption(__filename);

export function watchChildren(): void {
  restoreShim();
  // Every asynchronous way to start a program ends here.
  spy(childProcess.ChildProcess.prototype, 'spawn', ([{ args, envPairs }]: [{ args: string[]; envPairs: string[] }]) =>
    judge(
      args,
      envPairs.find((pair) => pair.startsWith('NODE_OPTIONS=')),
    ),
  );
  for (const name of ['spawnSync', 'execFileSync', 'execSync']) {
    spy(childProcess, name, (args) => {
      const given = args.flat();
      const options = given.find((arg): arg is childProcess.CommonOptions => typeof arg === 'object' && arg !== null);
      judge(given.map(String), (options?.env ?? process.env).NODE_OPTIONS);
    });
  }
}

function judge(words: string[], nodeOptions: string | undefined): void {
  const line = words.join(' ');
  // Outside a runner, the shim of `node` puts the preload back.
  const isLost = !nodeOptions?.includes(PRELOAD) && !(isOutsideRunners() && !line.includes(process.execPath));
  if (OTHER_RUNTIMES.test(line) || (isLost && STARTS_NODE.test(line))) tell({ blind: 'node' });
}

/** The shim left the PATH to find the real `node`. A package's script that sets NODE_OPTIONS needs it again. */
function restoreShim(): void {
  const shim = shimFolder(folder, 'node');
  const { PATH } = process.env;
  if (isOutsideRunners() && PATH && !PATH.includes(shim) && existsSync(shim)) process.env.PATH = `${shim}:${PATH}`;
}
