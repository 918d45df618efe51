// Cuts Temporal's SDK out of our lock file, so that a user who installs it gets the very packages that were tested.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './machine.mjs';

const KITS = { client: ['client', 'common'], worker: ['client', 'common', 'worker', 'activity', 'workflow'] };
const { packages: locked } = JSON.parse(readFileSync(join(root, 'package-lock.json'), 'utf8'));

/**
 * Where Node would find a package that the one at `from` asks for.
 * @param {string} from
 * @param {string} name
 * @returns {string | undefined}
 */
function placeOf(from, name) {
  const place = `${from}${from && '/'}node_modules/${name}`;
  if (locked[place]) return place;
  return from ? placeOf(from.slice(0, Math.max(0, from.lastIndexOf('/node_modules/'))), name) : undefined;
}

mkdirSync(join(root, 'out', 'sdk'), { recursive: true });
for (const [kit, parts] of Object.entries(KITS)) {
  const names = parts.map((part) => `@temporalio/${part}`);
  const dependencies = Object.fromEntries(names.map((name) => [name, locked[`node_modules/${name}`].version]));
  const packages = new Map(/** @type {[string, any][]} */ ([['', { dependencies }]]));
  for (const [from, entry] of packages) {
    const peers = Object.keys(entry.peerDependencies ?? {}).filter((name) => !entry.peerDependenciesMeta?.[name]);
    for (const name of [...Object.keys({ ...entry.dependencies, ...entry.optionalDependencies }), ...peers]) {
      const place = placeOf(from, name);
      if (place) packages.set(place, { ...locked[place], dev: undefined, devOptional: undefined });
    }
  }
  const lock = { lockfileVersion: 3, requires: true, packages: Object.fromEntries(packages) };
  writeFileSync(join(root, 'out', 'sdk', `${kit}.json`), JSON.stringify(lock));
}
