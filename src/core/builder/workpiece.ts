import { type Copier, setKey } from '../formats/yaml-edit';
import { Problem } from '../problem';
import type { Draft, DraftLoop, Values } from './draft';
import { folderRenamer } from './folders';
import { loopsOf, mappingOf, mapTexts, stageName, stagesOf, stageValues } from './values';

/** A draft in the middle of an edit, with its YAML as data that is changed in place. */
export class Workpiece {
  readonly kind: Draft['kind'];
  readonly files: Map<string, DraftLoop>;
  name: string;

  constructor(
    { kind, name, loops }: Draft,
    readonly data: Values,
    readonly copy: Copier,
  ) {
    this.kind = kind;
    this.name = name;
    this.files = new Map(Object.entries(loops));
  }

  get loops(): [key: string, loop: Values][] {
    return loopsOf(this.data);
  }

  get keys(): string[] {
    return this.loops.map(([key]) => key);
  }

  loop(key: string): Values {
    const loops = mappingOf(this.data.loops);
    if (!Object.hasOwn(loops, key)) throw new Problem(`There is no loop "${key}".`, 'not-found');
    loops[key] = mappingOf(loops[key]);
    return loops[key] as Values;
  }

  stageIndex(loop: string, name: string): number {
    const index = stagesOf(this.loop(loop)).findIndex((stage) => stageName(stage) === name);
    if (index < 0) throw new Problem(`The loop "${loop}" has no stage "${name}".`, 'not-found');
    return index;
  }

  /** New keys go above the long list that ends a loop or the file. */
  set(values: Values, key: string, value: unknown): void {
    setKey(values, key, value, values === this.data ? 'loops' : 'stages');
  }

  /** In every path and every prompt. */
  renameFolders(renames: Map<string, string>): void {
    if (renames.size === 0) return;
    const rename = folderRenamer(renames);
    mapTexts(this.data, rename);
    for (const [key, file] of this.files) this.files.set(key, { ...file, prompt: rename(file.prompt) });
  }
}

/** A stage that was a name alone stays one for as long as it can. */
export function setStageKey(stages: unknown[], index: number, key: string, value: unknown): void {
  const isBare = typeof stages[index] === 'string';
  const stage = stageValues(stages[index]);
  setKey(stage, key, value);
  stages[index] = isBare && Object.keys(stage).length === 1 ? stage.name : stage;
}
