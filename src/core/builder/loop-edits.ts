import { numbered } from '../flow/names';
import { setKey } from '../formats/yaml-edit';
import { LIMITS } from '../limits';
import { Problem } from '../problem';
import type { NewLoop, Values } from './draft';
import { firstFolder, folderRenamer, loopKeyOf, numberedFolder, ownFolders } from './folders';
import { FIRST_QUESTION, giveTaskFile, handoversOf } from './handovers';
import { setPoints } from './positions';
import { listOf, mappingOf, mapTexts, orderOf, textOf } from './values';
import { chainOf, isChain, readWaits, type Wait, writeLink, writeWaits } from './waits';
import type { Workpiece } from './workpiece';

const FIRST_PROMPT = '## Task\n\n{{TASK}}\n';

/** Adds a loop without links, and gives its key. */
export function createLoop(work: Workpiece, { name: wanted, prompt, values = {} }: NewLoop, after?: string): string {
  const { name, key, folder } = freePlace(work, wanted);
  const { stages = [{ name: 'work' }], items = values.completion ? undefined : 'once', ...rest } = values;
  const paths = { prompt: `${folder}/prompt.md`, tracker: `${folder}/tracker.md` };
  const loop: Values = Object.assign({ order: 0, name, ...paths }, items ? { items } : {}, rest, {
    name,
    ...paths,
    stages,
  });
  if (items && work.loops.length === 0 && !loop.input) work.set(loop, 'input', FIRST_QUESTION);
  if (items && items !== 'once') loop.items = `${folder}/${textOf(items)?.split('/').at(-1) ?? 'items.md'}`;
  work.files.set(key, { prompt: prompt ?? FIRST_PROMPT, promptFile: paths.prompt });
  place(work, key, loop, after);
  return key;
}

/** The copy is a branch beside the original: it waits for the same loops, and hands its tasks to the same ones. */
export function duplicateLoop(work: Workpiece, original: string): void {
  const [waits, loop] = [readWaits(work), work.copy(work.loop(original))];
  const { name, key, folder } = freePlace(work, textOf(loop.name) ?? original.replace(/-loop$/, ''));
  const own = ownFolders(work.data).get(original);
  const rename = folderRenamer(new Map(own ? [[own, folder]] : []));
  mapTexts(loop, rename);
  for (const field of ['prompt', 'tracker', 'items']) {
    const path = textOf(loop[field]);
    if (path && path !== 'once' && firstFolder(path) !== folder) loop[field] = `${folder}/${path.split('/').at(-1)}`;
  }
  work.set(loop, 'name', name);
  for (const handover of handoversOf(loop)) if (handover.to === original) handover.point(key);
  const file = work.files.get(original);
  work.files.set(key, { promptFile: '', ...file, prompt: rename(file?.prompt ?? '') });
  place(work, key, loop, original);
  setPoints(work, { [key]: null });
  const twins = waits
    .filter((wait) => wait.includes(original))
    .map((wait) => wait.map((each) => (each === original ? key : each)) as Wait);
  writeWaits(work, [...waits, ...twins]);
}

/** The loops on either side of it are joined, and what it was handed goes to where it handed its own tasks. */
export function deleteLoop(work: Workpiece, key: string): void {
  const [waits, loop, folder] = [readWaits(work), work.loop(key), ownFolders(work.data).get(key)];
  const { keys } = work;
  const heir = handoversOf(loop).find(({ to }) => keys.indexOf(to) > keys.indexOf(key))?.to;
  const wasFirst = !waits.some(([, to]) => to === key);
  if (heir && wasFirst && loop.input && !work.loop(heir).input) work.set(work.loop(heir), 'input', loop.input);
  for (const [other, values] of work.loops) {
    for (const handover of handoversOf(values))
      if (handover.to === key) handover.point(heir === other ? undefined : heir);
    writeLink(work, other, key, false);
    writeLink(work, key, other, false);
  }
  const entities = mappingOf(work.data.entities);
  for (const [name, entity] of Object.entries(entities))
    if (folder && firstFolder(mappingOf(entity).data_file) === folder) dropEntity(work, name);

  work.files.delete(key);
  arrange(
    work,
    keys.filter((each) => each !== key),
  );
  const bridges = waits.flatMap(([from, to]) =>
    to === key ? waits.filter((wait) => wait[0] === key).map((wait): Wait => [from, wait[1]]) : [],
  );
  writeWaits(work, [...waits.filter((wait) => !wait.includes(key)), ...bridges]);
}

export function dropEntity(work: Workpiece, name: string): void {
  delete mappingOf(work.data.entities)[name];
  for (const [, loop] of work.loops) {
    const names = listOf(loop.entities);
    if (names.includes(name)) loop.entities = names.filter((each) => each !== name);
  }
}

/** A straight line of loops stays one, in the new order. Any other graph keeps its links. */
export function moveLoop(work: Workpiece, key: string, index: number = Infinity): void {
  const [waits, { keys, loops }] = [readWaits(work), work];
  const order = keys.filter((each) => each !== key);
  work.loop(key);
  order.splice(Math.max(0, index), 0, key);
  if (order.every((each, at) => each === keys[at])) return;
  const isStraight = isChain(waits, keys);
  const onlyForwards = loops.every(
    ([, loop], at) => loop.items && loop.forward === keys[at + 1] && handoversOf(loop).length <= 1,
  );
  arrange(work, order);
  if (isStraight)
    for (const [from, to] of waits) if (order.indexOf(from) > order.indexOf(to)) writeLink(work, from, to, false);
  if (isStraight && onlyForwards) {
    for (const [at, each] of order.entries()) work.set(work.loop(each), 'forward', order[at + 1]);
    for (const each of order.slice(1)) giveTaskFile(work, each);
    const [before, now] = [keys[0], order[0]].map((each = '') => work.loop(each)) as [Values, Values];
    if (before !== now && !now.input) {
      work.set(now, 'input', before.input);
      delete before.input;
    }
  }
  writeWaits(work, isStraight ? chainOf(order) : waits);
}

export function renameLoop(work: Workpiece, key: string, name: string): void {
  const loop = work.loop(key);
  if (loop.name === name) return;
  work.set(loop, 'name', name.trim() ? name : undefined);
  const wanted = loopKeyOf(name) ?? key;
  const renamed = numbered(wanted, '-', (each) => each !== key && work.keys.includes(each));
  if (renamed === key) return;

  const [folder, file] = [ownFolders(work.data).get(key), work.files.get(key)];
  const entries = Object.entries(mappingOf(work.data.loops));
  work.data.loops = Object.fromEntries(entries.map(([each, values]) => [each === key ? renamed : each, values]));
  work.files.delete(key);
  if (file) work.files.set(renamed, file);
  for (const [, other] of work.loops) {
    for (const handover of handoversOf(other)) if (handover.to === key) handover.point(renamed);
    for (const field of ['feeds', 'fed_by']) {
      const names = other[field];
      if (names === key) other[field] = renamed;
      else if (Array.isArray(names)) other[field] = names.map((each) => (each === key ? renamed : each));
    }
  }
  if (folder)
    work.renameFolders(new Map([[folder, freeFolder(work, (/^\d+-/.exec(folder)?.[0] ?? '') + renamed, folder)]]));
}

/** Leaves these loops, in this order, and numbers their `order` and their folders to match. */
export function arrange(work: Workpiece, keys: string[]): void {
  const first = Math.min(...work.loops.map(([, loop]) => orderOf(loop))) === 1 ? 1 : 0;
  work.data.loops = Object.fromEntries(keys.map((key) => [key, work.loop(key)]));
  const folders = ownFolders(work.data);
  const renames = new Map<string, string>();
  for (const [at, key] of keys.entries()) {
    const [loop, folder = ''] = [work.loop(key), folders.get(key)];
    if (orderOf(loop) !== first + at) setKey(loop, 'order', first + at, Object.keys(loop)[0]);
    const renamed = folder.replace(/^\d+-(.*)/, (_, name: string) => numberedFolder(first + at, name));
    if (renamed !== folder) renames.set(folder, renamed);
  }
  work.renameFolders(renames);
}

function place(work: Workpiece, key: string, loop: Values, after?: string): void {
  const { keys, loops } = work;
  if (keys.length >= LIMITS.loops) throw new Problem(`A flow has at most ${LIMITS.loops} loops.`);
  if (after !== undefined) work.loop(after);
  loop.order = orderOf(loops.at(-1)?.[1] ?? {});
  work.data.loops = { ...mappingOf(work.data.loops), [key]: loop };
  keys.splice(after === undefined ? keys.length : keys.indexOf(after) + 1, 0, key);
  arrange(work, keys);
}

function freePlace(work: Workpiece, wanted: string): { name: string; key: string; folder: string } {
  const stem = loopKeyOf(wanted) ? wanted.trim() : 'Loop';
  const isTaken = (name: string): boolean => work.loops.some(([, loop]) => loop.name === name);
  const name = numbered(stem, ' ', isTaken);
  const key = numbered(loopKeyOf(name) as string, '-', (each) => work.keys.includes(each));
  return { name, key, folder: freeFolder(work, numberedFolder(work.loops.length, key)) };
}

/** Free whatever its number, since numbers change with the order. */
function freeFolder(work: Workpiece, wanted: string, own?: string): string {
  const stem = (folder: string): string => folder.replace(/^\d+-/, '').toLowerCase();
  const taken = work.loops.flatMap(([, loop]) => firstFolder(loop.prompt) ?? []).filter((folder) => folder !== own);
  return numbered(wanted, '-', (each) => taken.some((folder) => stem(folder) === stem(each)));
}
