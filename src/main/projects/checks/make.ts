import type { Folder } from '../../workspace/setup/folder';
import { callsIn } from './calls';
import { readFile } from './files';
import { isOneShot } from './one-shot';
import { STAND_INS, TARGETS } from './targets';
import { type Commands, forEachCheck } from './types';

const RULE = /^(\w[^:=#\n]*)::?(?![:=]).*((?:\n+\t.*)*)/gm;

export function makeChecks(folder: Folder): Commands {
  const recipes = recipesIn(folder);
  const isSound = (target: string): boolean =>
    recipes.has(target) && callsIn(recipes.get(target) ?? '').every(({ words }) => isOneShot(words, folder));
  return forEachCheck((name) => {
    const usual = TARGETS[name].find((target) => recipes.has(target));
    const target = usual && [usual, ...STAND_INS[name]].find(isSound);
    return target && `make ${target}`;
  });
}

/** Each target's commands. */
export function recipesIn(folder: Folder): Map<string, string> {
  const name = ['GNUmakefile', 'makefile', 'Makefile'].find((each) => folder.has(each));
  const rules = [...(name ? readFile(folder, name) : '').matchAll(RULE)];
  return new Map(
    rules.flatMap(([, targets = '', recipe = '']) =>
      targets.split(/\s+/).map((target): [string, string] => [target, recipe.replace(/^\t[@+-]*/gm, '')]),
    ),
  );
}
