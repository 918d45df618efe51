// Why something passes in one folder and fails in a clean copy: what it names there that no commit holds.
import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join, parse, posix } from 'node:path';
import type { Check } from '../../core/flow/checks';
import { bullets } from '../../core/formats/markdown';
import type { Failure } from '../../core/proof/proof';
import { isSource } from '../../core/proof/roles';
import { relativeWithin } from '../system/files';
import { mentionedIn } from '../system/git/commits';
import type { Checkout } from '../system/git/git';
import { status } from '../system/git/status';
import { smallSize } from '../workspace/copies';
import { isEnvironment, isOutput, isSecret } from '../workspace/file-kinds';
import { poolFolder, repositoryOf, seatOf, storeCheckout } from '../workspace/places';
import type { WorkContext } from '../workspace/survey';
import { type Change, patchOf } from './changes';

/** More than this is not copied to see whether it helps. */
const MOST = { bytesEach: 500 * 2 ** 20, filesEach: 20_000 };
const MISSING_PACKAGE = /Cannot find (?:module|package) '((?:@[\w.-]+\/)?\w[\w.-]*)|No module named '?(\w+)/g;
const NEVER_NEEDED = /(^|\/)(node_modules|__pycache__|\.\w*cache|\.ralph|\.ralph-flow|\.agent|\.git)(\/|$)/;

export interface Lack {
  /** From the repository's root. */
  path: string;
  kind: 'ignored' | 'built' | 'beside' | 'package';
}

/** What `folder` has and the clean copy lacks, and `text` or, if given, some file of `commit` names. */
export async function lacking(clean: WorkContext, folder: Checkout, text: string, commit?: string): Promise<Lack[]> {
  const [from, to, { prefix }] = [folder.cwd, seatOf(clean).root, repositoryOf(clean.state)];
  const ignored = (await status(folder, 'folders')).ignored.filter(
    (path) => !NEVER_NEEDED.test(path) && !isEnvironment(join(from, path)),
  );
  const beside = readdirSync(dirname(from)).filter(
    (name) => name !== basename(from) && relativeWithin(join(dirname(from), name), to) === undefined,
  );
  const candidates = [
    ...ignored.map((path) => ({
      word: wordOf(path),
      path,
      kind: isOutput(from, path) ? ('built' as const) : ('ignored' as const),
    })),
    ...beside.map((name) => ({ word: `../${name}`, path: `../${name}`, kind: 'beside' as const })),
  ].filter(({ path }) => !existsSync(join(to, path)));
  const said = text.replaceAll(to, '.').replaceAll(dirname(to), '..');
  const inFiles = commit
    ? await mentionedIn(
        storeCheckout(clean),
        commit,
        candidates.map(({ word }) => word),
      )
    : [];
  const packages = [...text.matchAll(MISSING_PACKAGE)].flatMap(([, node, python]) =>
    [prefix, ''].flatMap((top) =>
      node ? posix.join(top, 'node_modules', node) : pythonPackages(from, top, python ?? ''),
    ),
  );
  return [
    ...candidates.filter(({ word }) => said.includes(word) || inFiles.includes(word)),
    ...[...new Set(packages)]
      .filter((path) => existsSync(join(from, path)) && !existsSync(join(to, path)))
      .map((path) => ({ path, kind: 'package' as const })),
  ].map(({ path, kind }) => ({ path: path.replace(/\/$/, ''), kind }));
}

export function canBeCopied(root: string, { path }: Lack): boolean {
  return smallSize(join(root, path), MOST) !== undefined;
}

/** Code names a module without its extension. */
function wordOf(path: string): string {
  return isSource(path) || path.endsWith('.json') ? parse(path).name : basename(path);
}

function pythonPackages(root: string, top: string, name: string): string[] {
  return ['.venv', 'venv'].flatMap((venv) => {
    const lib = posix.join(top, venv, 'lib');
    const versions = existsSync(join(root, lib)) ? readdirSync(join(root, lib)) : [];
    return versions.flatMap((version) => [name, `${name}.py`].map((each) => `${lib}/${version}/site-packages/${each}`));
  });
}

const CAUSES: Record<Lack['kind'], string> = {
  ignored: 'git ignores it',
  built: 'it is build output, which git ignores',
  beside: 'it lies outside the project',
  package: "it is installed, but the project's files do not declare it",
};

export function lacksText(lacks: Lack[]): string {
  return bullets(lacks.slice(0, 20).map(({ path, kind }) => `${path} (${CAUSES[kind]})`));
}

/**
 * What the change newly leans on that only this computer has: the person's ignored files, which are then kept from the
 * checks, and paths of their folder or of a worktree.
 */
export async function leanings(
  context: WorkContext,
  range: [string, string],
  changes: Change[],
  checks: Check[],
): Promise<{ withheld: string[]; failure?: Failure }> {
  const { state } = context;
  const { root } = repositoryOf(state);
  const written = changes.filter(({ path, after }) => after && (isSource(path) || after.startsWith('120000')));
  const added = (await patchOf(context, range, written, 'lines')).match(/^\+(?!\+\+ ).*/gm)?.join('\n') ?? '';
  const copies = state.settings.copyFiles || !added ? [] : (await context.survey()).copies;
  const suspects = copies.filter(
    (path) =>
      added.includes(wordOf(path)) &&
      !isSecret(root, path) &&
      !checks.some(({ command }) => command.includes(wordOf(path))),
  );
  const folders = [
    poolFolder(join(context.runFolder, '..', '..')),
    ...(root.split('/').length > 2 ? [`${root}/`] : []),
  ].filter((path) => added.includes(path));
  const known = await mentionedIn(storeCheckout(context), range[0], [...suspects.map(wordOf), ...folders]);
  const places = folders.filter((path) => !known.includes(path));
  const reason = 'The change names a folder that only this computer has';
  return {
    withheld: suspects.filter((path) => !known.includes(wordOf(path))),
    failure: places.length
      ? { reason, output: `Use a path within the project instead of:\n${places.join('\n')}`, logs: [] }
      : undefined,
  };
}
