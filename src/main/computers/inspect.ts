// Finds out what another computer has, with nothing but its shell.
import { engines } from '../../../package.json';
import { ComputerTrouble } from '../../core/computers/trouble';
import type { Findings, Inspection, Trouble } from '../../core/computers/types';
import type { Environment } from '../system/environment';
import { ownBuild } from './build';
import { unknownKey } from './keys';
import { type Route, routeTo } from './route';
import { askOver } from './script';
import { computerOf } from './store';

const SYSTEMS: Record<string, string> = { Linux: 'Linux', Darwin: 'macOS' };
const OLDEST_NODE = engines.node.replace('>=', '');

/** Without a build to compare with, `link` tells its own and starts nothing. */
const LOOK = `login_path
has() { command -v "$1" >/dev/null; }
say system "$(uname -s)"
say machine "$(uname -m)"
say folder "$folder"
say git "$(git --version 2>/dev/null </dev/null)"
say node "$("$folder/node" --version 2>/dev/null </dev/null || node --version 2>/dev/null </dev/null)"
if has sandbox-exec || { has bwrap && has socat; }; then say sandbox ''; fi
if [ -f "$folder/package.json" ]; then say build "$build"; else
  other=$(cd "$HOME/.ralph-studio" 2>/dev/null && ls -t -- */package.json 2>/dev/null | head -n 1)
  [ -z "$other" ] || say build "\${other%/*}"
  if has ralph-studio; then say other ''; ralph-studio link </dev/null 2>/dev/null; fi
fi`;

export async function inspect(home: string, env: Environment, host: string): Promise<Inspection> {
  const computer = computerOf(home, host);
  try {
    const route = await routeTo(home, env, host);
    return await findingsOn(route).then(
      (found) => ({ ...computer, found }),
      async (error) => {
        const unknown =
          error instanceof ComputerTrouble && error.trouble === 'key-unknown' && (await unknownKey(route));
        if (!unknown) throw error;
        return { ...computer, trouble: { ...told(error), key: unknown.key } };
      },
    );
  } catch (error) {
    if (!(error instanceof ComputerTrouble)) throw error;
    return { ...computer, trouble: told(error) };
  }
}

function told({ trouble, message, details }: ComputerTrouble): Trouble {
  return { kind: trouble, message, details };
}

export async function findingsOn(route: Route): Promise<Findings> {
  const { system = '', machine, folder = '', build, ...said } = await askOver(route, LOOK);
  const [git, node] = [said.git, said.node].map((text) => /\d+(\.\d+)+/.exec(text ?? '')?.[0]);
  const isOurs = build === ownBuild();
  const isSomeBuild = build !== undefined || 'other' in said;
  return {
    system: `${SYSTEMS[system] ?? system} on ${machine}`,
    git,
    node,
    hasSandbox: 'sandbox' in said,
    command: isOurs ? 'current' : isSomeBuild ? 'other' : 'missing',
    build,
    ownBuild: ownBuild(),
    folder,
    obstacle: obstacleOn(route.name, system, node),
  };
}

function obstacleOn(name: string, system: string, node: string | undefined): string | undefined {
  if (!SYSTEMS[system]) return `${name} runs ${system}. Another computer has to run Linux or macOS.`;
  if (node && node.localeCompare(OLDEST_NODE, 'en', { numeric: true }) >= 0) return undefined;
  const has = node ? `has Node.js ${node}` : 'has no Node.js';
  return `${name} ${has}. Ralph Studio needs version ${OLDEST_NODE} or later there, and cannot install it for you. Have it installed, then check again.`;
}
