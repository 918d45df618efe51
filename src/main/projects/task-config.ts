import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { type TaskConfig, taskConfigSchema } from '../../core/api/models';
import { parseDuration } from '../../core/formats/duration';
import { isMapping } from '../../core/formats/mappings';
import { readYaml } from '../../core/formats/yaml';
import { editYaml, setKey } from '../../core/formats/yaml-edit';
import { LIMITS } from '../../core/limits';
import { inside, stampOf, textInside } from '../system/files';
import { save } from '../system/stored';

const FILE = '.ralph/config.yaml';
const KEYS = Object.keys(taskConfigSchema.shape) as (keyof TaskConfig)[];
const NUMBERS = ['maxRetries', 'maxParallel'];
const DURATIONS = ['retryDelayMs', 'timeoutMs'];

/** Keys in any letter case or as snake_case; a key with nothing after it; a quoted number; `10m` for a time. */
const asPeopleWriteIt = z.preprocess((data) => {
  if (!isMapping(data)) return data;
  const entries = Object.entries(data).flatMap(([written, value]) => {
    const key = keyFor(written);
    if (!key || value === null) return [];
    if (typeof value !== 'string') return [[key, value]];
    if ([...NUMBERS, ...DURATIONS].includes(key) && /^\s*\d+\s*$/.test(value)) return [[key, Number(value)]];
    return [[key, DURATIONS.includes(key) ? (parseDuration(value) ?? value) : value]];
  });
  return Object.fromEntries(entries);
}, taskConfigSchema);

function keyFor(written: string): keyof TaskConfig | undefined {
  return KEYS.find((key) => key.toLowerCase() === written.toLowerCase().replace(/[_ -]/g, ''));
}

export function taskConfigStamp(project: string): string {
  return stampOf(join(project, FILE));
}

export function readTaskConfig(project: string): TaskConfig {
  return readYaml(FILE, textInside(project, FILE, LIMITS.configBytes), asPeopleWriteIt);
}

/** Writes only the values that changed, so that comments and other tools' keys stay. */
export function saveTaskConfig(project: string, config: TaskConfig): void {
  const current = readTaskConfig(project);
  const changed = KEYS.filter((key) => !isDeepStrictEqual(current[key], config[key]));
  if (changed.length === 0) return;
  for (const path of config.copyFiles ?? []) inside(project, path);

  const edited = editYaml(textInside(project, FILE, LIMITS.configBytes), (data) => {
    for (const key of changed) setKey(data, Object.keys(data).find((each) => keyFor(each) === key) ?? key, config[key]);
  });
  save(inside(project, FILE), edited);
}
