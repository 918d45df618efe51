import { join, posix } from 'node:path';
import { tableOf } from '../../workspace/setup/folder';
import { filesNamed } from '../../workspace/setup/sources';
import { argumentFor, groupsOf, matchedFaults, SCRIPTS, type Toolchain } from './toolchain';
import type { Fault, Source } from './types';

const FAULT = /^error(\[E\d+\])?: (?<cause>.*)\r?\n *--> (?<file>.+):(?<line>\d+):\d+/gm;
const OPTIONS = ['--check', '-l', '--config-path', join(SCRIPTS, 'rustfmt.toml'), '--config', 'skip_children=true'];

export async function parseRust(sources: Source[], toolchain: Toolchain): Promise<Fault[]> {
  const faults: Fault[] = [];
  for (const [edition, group] of groupsOf(sources, editionOf)) {
    const output = await toolchain.runOn('rustfmt', [...OPTIONS, '--edition', edition], group.map(argumentFor));
    faults.push(...matchedFaults(output, FAULT));
  }
  const isIn = ({ file }: Fault, { path }: Source): boolean => file.replaceAll('\\', '/').endsWith(`/${path}`);
  const fragments = sources.filter((source) => faults.some((fault) => isIn(fault, source)) && isIncluded(source));
  return faults.filter((fault) => !fragments.some((source) => isIn(fault, source)));
}

function editionOf({ folder }: Source): string {
  const manifests = folder.lineage.filter((each) => each.has('Cargo.toml')).map((each) => each.toml('Cargo.toml'));
  if (!manifests[0]?.package) return '2021';
  const { edition = '2015' } = tableOf(manifests[0], 'package');
  const shared = manifests.map((manifest) => tableOf(manifest, 'workspace', 'package').edition);
  return [edition, ...shared].find((each) => typeof each === 'string') ?? '2021';
}

/** `include!` takes a bare expression too, and `include_str!` anything. */
function isIncluded({ path, folder }: Source): boolean {
  const crate = folder.lineage.find((each) => each.has('Cargo.toml')) ?? folder;
  const name = posix.basename(path);
  return filesNamed(crate, /\.rs$/).some((way) =>
    [...crate.text(way).matchAll(/\binclude\w*!\s*\([^;]*?([^"/]+\.rs)"/g)].some(([, included]) => included === name),
  );
}
