// Turns what runners say of paths into the repository's own terms.
import { realpathSync } from 'node:fs';
import { sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { attempt } from '../../system/attempt';
import { relativeWithin } from '../../system/files';

const INSTALLED = /(^|\/)(node_modules|site-packages|dist-packages|\.yarn|\.pnp\.[^/]+)(\/|$)/;

export class Project {
  /** As given, and with links resolved, which is how most runners say it. */
  private readonly roots: string[];
  private readonly prefixes: string[];

  constructor(readonly root: string) {
    this.roots = [...new Set([root, realPath(root) ?? root])].sort((a, b) => b.length - a.length);
    this.prefixes = this.roots.flatMap((path) => [`${pathToFileURL(path).href}/`, `file://${path}/`, path + sep]);
  }

  /** From the root, which is itself `.`. Undefined outside it. */
  pathOf(absolute: string): string | undefined {
    const path = this.roots.map((root) => relativeWithin(root, absolute)).find((found) => found !== undefined);
    return path === '' ? '.' : path;
  }

  /** Sorted, without installed packages and files that have gone. */
  sourcesAmong(absolutes: string[]): string[] {
    const paths = absolutes.map((absolute) => {
      const real = realPath(absolute);
      return real && this.pathOf(real);
    });
    return [...new Set(paths)].filter((path): path is string => Boolean(path && !INSTALLED.test(path))).sort();
  }

  withoutRoot(text: string): string {
    const relative = this.prefixes.reduce((rest, prefix) => rest.replaceAll(prefix, ''), text);
    return this.roots.reduce((rest, root) => rest.replaceAll(root, '.'), relative);
  }
}

function realPath(path: string): string | undefined {
  return attempt(() => realpathSync.native(path));
}
