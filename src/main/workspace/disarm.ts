// A repository in a worktree is the agent's to write, and its settings can name programs and other places. Our git runs
// with the person's rights, so it gets a checkout of such a repository only from here, while no process runs there.
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { LIMITS } from '../../core/limits';
import type { Environment } from '../system/environment';
import { relativeWithin } from '../system/files';
import type { Checkout } from '../system/git/git';
import { statsOf, statsWithin } from '../system/git/trees';
import { keepPlain, readPlain, writePlain } from '../system/plain-files';
import { type RunContext, type Seat, storeFolder } from './places';

/** Each makes git take settings from another file. */
export const REDIRECTIONS = ['commondir', 'config.worktree'];
/** The settings that a nested repository keeps. None names a program, or a place that git would write to. */
const HARMLESS =
  /^(core\.(repositoryformatversion|filemode|ignorecase|symlinks|precomposeunicode|autocrlf|eol)|extensions\.(objectformat|refstorage)|user\.(name|email)|remote\.(url|fetch)|branch\.(remote|merge)|submodule\.(url|active))$/i;
/** Stands for bytes in a name that are no text, so git would find another folder by that name than we do. */
const NO_TEXT = '\ufffd';
const MODULES = /(^|\/)\.git\/modules\/./;

function textIn(folder: string, name: string): string | undefined {
  return readPlain(join(folder, name), LIMITS.configBytes)?.toString();
}

/** Gives each of `files` its text, and leaves no link, pipe or redirection. */
function disarm(folder: string, files: Record<string, string>): void {
  keepPlain(folder);
  for (const name of REDIRECTIONS) rmSync(join(folder, name), { recursive: true, force: true });
  for (const [name, text] of Object.entries(files).filter(([name, text]) => textIn(folder, name) !== text)) {
    rmSync(join(folder, name), { recursive: true, force: true });
    writePlain(folder, name, text);
  }
}

/** Git is told the folder. Left to search, it would pass over a broken one and take the next that it finds. */
function pinned(cwd: string, folder: string, env: Environment): Checkout {
  return { cwd, env: { ...env, GIT_DIR: folder, GIT_WORK_TREE: cwd } };
}

/** The worktree's own repository, with the settings that it was laid with. It may be broken, or gone. */
export function ownCheckout({ home, root }: Seat, { runFolder, env }: Omit<RunContext, 'state'>): Checkout {
  const [folder, laid] = [join(root, '.git'), join(home, 'git', 'config')];
  if (!statsOf(root)?.isDirectory()) rmSync(root, { force: true });
  else if (statsOf(folder)?.isDirectory() && existsSync(laid))
    disarm(folder, { config: readFileSync(laid, 'utf8'), 'objects/info/alternates': `${storeFolder(runFolder)}\n` });
  else rmSync(folder, { recursive: true, force: true });
  return pinned(root, folder, env);
}

/**
 * The repository at a path under `root`. Undefined if there is none, or if its `.git` leads elsewhere than to where git
 * keeps submodules. With `lender`, that is the only folder of objects that it borrows from.
 */
export function nestedCheckout(root: string, path: string, env: Environment, lender?: string): Checkout | undefined {
  const cwd = resolve(root, path);
  let way: string | undefined = `${relativeWithin(root, cwd) ?? '..'}/.git`;
  if (statsWithin(root, way)?.isFile()) {
    const target = textIn(cwd, '.git')?.match(/^gitdir: (.+)\n?$/)?.[1] ?? '';
    way = relativeWithin(root, resolve(cwd, target));
    // After a link, `..` leads elsewhere than it reads.
    if (!MODULES.test(way ?? '') || target.replace(/^(\.\.\/)+/, '').includes('..')) return undefined;
  }
  if (!way || way.includes(NO_TEXT) || !statsWithin(root, way)?.isDirectory()) return undefined;
  const folder = join(root, way);
  rmSync(join(folder, 'hooks'), { recursive: true, force: true });
  const config = harmlessPart(textIn(folder, 'config') ?? '');
  disarm(folder, { config, ...(lender && { 'objects/info/alternates': `${lender}\n` }) });
  return pinned(cwd, folder, env);
}

/** For commands that git may carry on into any repository below. It looks through the whole worktree. */
export function disarmAllNested(root: string, path = '.'): void {
  for (const entry of readdirSync(join(root, path), { withFileTypes: true })) {
    const inner = `${path}/${entry.name}`;
    if (entry.isDirectory() && inner.includes(NO_TEXT)) throw new Error(`${inner} cannot be looked through`);
    if (entry.name.toLowerCase() === '.git' && path !== '.' && !nestedCheckout(root, path, {}))
      rmSync(join(root, inner), { recursive: true, force: true });
    else if (entry.isDirectory()) disarmAllNested(root, inner);
  }
}

/** Each line is written anew, so what git would read otherwise than we do is dropped. */
function harmlessPart(config: string): string {
  let [heading, section] = ['', ''];
  const kept = config.split(/\r?\n/).flatMap((line) => {
    if (/^\s*\[/.test(line)) [heading = '', section = ''] = /\[(\w+)(?: "[^"\\]+")?\]/.exec(line) ?? [];
    const [, key, value] = /^\s*(\w+)\s*=\s*(.*[^\\\r])$/.exec(line) ?? [];
    return HARMLESS.test(`${section}.${key}`) ? `${heading}\n\t${key} = ${value}\n` : [];
  });
  return kept.join('');
}
