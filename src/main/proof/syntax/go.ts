import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { isWindows } from '../../system/platform';
import { argumentFor, groupsOf, matchedFaults, type Toolchain } from './toolchain';
import type { Fault, Source } from './types';

const FAULT = /^(?<file>.+?\.go):(?<line>\d+):\d+: (?<cause>.*)/gm;

export async function parseGo(sources: Source[], toolchain: Toolchain): Promise<Fault[]> {
  const built = sources.filter(({ path, text }) => !/(^|\/)_/.test(path) && !/^\/\/ ?(go:|\+)build ignore/m.test(text));
  const moduleOf = ({ folder }: Source): string =>
    folder.lineage.find((each) => each.has('go.mod'))?.path ?? toolchain.root;
  const faults: Fault[] = [];
  for (const [module, group] of groupsOf(built, moduleOf)) {
    // A module may ask for a newer Go than the one on the PATH, and gofmt does not follow it there.
    const home = (await toolchain.run('go', ['env', 'GOROOT'], module)).trim();
    if (home && !isAbsolute(home)) continue;
    const own = join(home, 'bin', isWindows ? 'gofmt.exe' : 'gofmt');
    const output = await toolchain.runOn(home && existsSync(own) ? own : 'gofmt', ['-e', '-l'], group.map(argumentFor));
    faults.push(...matchedFaults(output, FAULT));
  }
  return faults;
}
