// A folder of the worktree, beside the same one of the person's. What is missing, broken or huge reads as empty.
import { createHash } from 'node:crypto';
import { existsSync, opendirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, posix, resolve } from 'node:path';
import { parse } from 'smol-toml';
import { LIMITS } from '../../../core/limits';
import { attempt } from '../../system/attempt';
import { relativeWithin } from '../../system/files';

export interface SetupPlaces {
  /** Root of the worktree (the repository's root), or the person's own root when the command is only to be shown. */
  root: string;
  /** The project's folder inside it: empty, or ending in a slash. */
  prefix: string;
  /** Root of the person's own folder. Only ever read. */
  original: string;
}

export type Table = Record<string, unknown>;

const MOST_HASHED_BYTES = 32 * 2 ** 20;

export class Folder {
  readonly path: string;

  /** `way` leads from the root, with forward slashes. The root's own is `.`. */
  constructor(
    readonly places: SetupPlaces,
    readonly way: string,
  ) {
    this.path = resolve(places.root, way);
  }

  get theirs(): Folder {
    return new Folder({ ...this.places, root: this.places.original }, this.way);
  }

  /** This folder, then each above it as far as the root. */
  get lineage(): Folder[] {
    return this.way === '.' ? [this] : [this, ...this.child('..').lineage];
  }

  child(way: string): Folder {
    return new Folder(this.places, posix.join(this.way, way, '.').replace(/\/$/, ''));
  }

  wayTo(other: Folder): string {
    return posix.relative(`/${this.way}`, `/${other.way}`) || '.';
  }

  has(...names: string[]): boolean {
    return names.some((name) => existsSync(join(this.path, name)));
  }

  text(name: string, maxBytes: number = LIMITS.configBytes): string {
    return textOf(join(this.path, name), maxBytes);
  }

  json(name: string): Table {
    return tableOf(attempt(() => JSON.parse(this.text(name))));
  }

  toml(name: string): Table {
    return tableOf(attempt(() => parse(this.text(name))));
  }

  digest(name: string): string {
    const size = fileSize(join(this.path, name));
    if (size === undefined || size > MOST_HASHED_BYTES) return String(size);
    return createHash('sha1').update(this.text(name, size)).digest('hex');
  }
}

export function projectFolder(places: SetupPlaces): Folder {
  return new Folder(places, '.').child(places.prefix);
}

/** A folder of the person's, as a part of its repository if it has one. */
export function ownFolder(path: string): Folder {
  let root = path;
  while (!existsSync(join(root, '.git')) && dirname(root) !== root) root = dirname(root);
  if (dirname(root) === root) root = path;
  return projectFolder({ root, original: root, prefix: relativeWithin(root, path) ?? '' });
}

/** Members of one workspace all lead to its root, which is worth reading only once. */
export function distinct(folders: Folder[]): Folder[] {
  return [...new Map(folders.map((folder) => [folder.way, folder])).values()];
}

export function textOf(path: string, maxBytes: number = LIMITS.configBytes): string {
  if ((fileSize(path) ?? Infinity) > maxBytes) return '';
  return (attempt(() => readFileSync(path, 'utf8')) ?? '').replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
}

/** Sorted. Reading stops after `most` entries, so that a folder of data costs no more than any other. */
export function namesIn(path: string, most: number, kind: 'all' | 'folders' = 'all'): string[] {
  const names: string[] = [];
  attempt(() => {
    const folder = opendirSync(path);
    try {
      for (let count = 0, entry = folder.readSync(); entry && count < most; count++, entry = folder.readSync())
        if (kind === 'all' || entry.isDirectory()) names.push(entry.name);
    } finally {
      folder.closeSync();
    }
  });
  return names.sort();
}

export function tableOf(value: unknown, ...keys: string[]): Table {
  const [key, ...rest] = keys;
  const table = typeof value === 'object' && value !== null ? (value as Table) : {};
  return key === undefined ? table : tableOf(table[key], ...rest);
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function stringsOf(value: unknown): string[] {
  return listOf(value).filter((each) => typeof each === 'string');
}

function fileSize(path: string): number | undefined {
  const stats = attempt(() => statSync(path, { throwIfNoEntry: false }));
  return stats?.isFile() ? stats.size : undefined;
}
