import { mkdirSync, readdirSync, realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { agentsBin, type World } from './world';

/** Node.js, whatever could reach a maker or change this machine, and any agent of this machine's. */
const LEFT_OUT =
  /^(node|nodejs|npm|npx|corepack|curl|wget|sudo|apt-get|dnf|zypper|pacman|claude|codex|opencode|gemini|pi|ccs)$/;

/** It fails while the note `offline` exists, and knows only Claude Code's installer. */
const CURL = `#!/bin/sh
echo "$*" >> "$NOTES/curl"
[ ! -e "$NOTES/offline" ] && [ "$2" = https://claude.ai/install.sh ] || { echo 'Could not resolve host' >&2; exit 6; }
cat "$NOTES/install.sh"
`;

/**
 * Makes a folder to be the whole PATH, with the system's programs but no Node.js and no agent. Its `curl` is a stand-in, whose
 * installer puts `claude` where the real one does.
 */
export function emptyAccount(world: World, { claude = realpathSync(join(agentsBin, 'claude')), without = [] } = {}) {
  const bin = join(world.dir, 'bin');
  mkdirSync(bin);
  const programs = new Map(
    ['/bin', '/usr/bin'].flatMap((folder) => readdirSync(folder).map((name) => [name, join(folder, name)])),
  );
  for (const [name, path] of programs)
    if (!LEFT_OUT.test(name) && !without.includes(name)) symlinkSync(path, join(bin, name));
  const installer = `mkdir -p ~/.local/bin && ln -s '${claude}' ~/.local/bin/claude && echo 'Claude Code is in place'\n`;
  world.write({ 'bin/curl': CURL, 'notes/install.sh': installer }, world.dir);
  return bin;
}
