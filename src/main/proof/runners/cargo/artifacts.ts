// What cargo built, and from which files.
import { readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { TestResult } from '../../../../core/proof/report';
import { quietly, wholeFailure } from '../hook/tell';
import { answerOf } from '../shim/child';
import type { CargoTest } from './flags';

interface Target {
  name: string;
  kind: string[];
  src_path: string;
}

export interface Artifact {
  package_id: string;
  target: Target;
  profile: { test: boolean };
  filenames: string[];
  executable: string | null;
}

interface Metadata {
  workspace_root: string;
  target_directory: string;
  packages: { name: string; targets: Target[] }[];
}

const PROGRAMS = ['bin', 'test', 'example', 'bench', 'custom-build'];

export function isLibrary({ kind }: Target): boolean {
  return !kind.some((one) => PROGRAMS.includes(one));
}

export function metadataOf({ toolchain, manifest }: CargoTest): Metadata | undefined {
  const args = [...toolchain, 'metadata', '--no-deps', '--offline', '--format-version=1', ...manifest];
  return quietly((): Metadata => JSON.parse(answerOf('cargo', args)));
}

/** The sources that were compiled into an artifact, from the compiler's dep-info file. Undefined if that is missing. */
export function sourcesOf({ filenames, target }: Artifact, workspace: Metadata): string[] | undefined {
  // A build script's file lies elsewhere, under a name with the hash of its folder.
  const names = filenames.flatMap((path) => {
    const stem = basename(path).replace(/\.\w+$/, '');
    const script = `${stem.replace(/-/g, '_')}-${dirname(path).split('-').pop()}`;
    return [stem, stem.replace(/^lib/, ''), script].map((name) => join(dirname(path), `${name}.d`));
  });
  for (const name of names) {
    const text = quietly(() => readFileSync(name, 'utf8'));
    if (!text) continue;
    const needed = /: (.*)/.exec(text)?.[1]?.split(/(?<!\\) /) ?? [];
    const paths = needed.map((path) => resolve(workspace.workspace_root, path.replace(/\\ /g, ' ')));
    return [target.src_path, ...paths.filter((path) => !path.startsWith(`${workspace.target_directory}/`))];
  }
  return undefined;
}

/** One result for each crate that did not compile, with the compiler's errors. */
export function buildFailures(output: string, workspace: Metadata | undefined): TestResult[] {
  const blocks = output.split(/^(?=error|warning| +(?:Compiling|Finished) )/m);
  const errors = blocks.filter((block) => /^error(?!: could not compile)/.test(block));
  const crates = output.matchAll(/^error: could not compile `(.+?)`(?: \((lib|build script|\w+)(?: "(.+?)")?)?/gm);
  const files = [...crates].map(([, name, kind = 'lib', targetName]) => {
    const targets = workspace?.packages.find((one) => one.name === name)?.targets;
    const wanted = kind === 'build script' ? 'custom-build' : kind;
    const isIt = (target: Target): boolean =>
      kind === 'lib' ? isLibrary(target) : target.kind.includes(wanted) && target.name === (targetName ?? target.name);
    return targets?.find(isIt)?.src_path;
  });
  return [...new Set(files.length ? files : [undefined])].map((file) => {
    const own = errors.filter((block) => file?.endsWith(`/${/--> (.+?):\d/.exec(block)?.[1]}`));
    return wholeFailure(file, [...new Set([...own, ...errors])].join(''));
  });
}
