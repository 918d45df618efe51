// Set-up takes a broken file for an empty one. Here it is refused, so that the person learns why a check is missing.
import { join } from 'node:path';
import { parse, TomlError } from 'smol-toml';
import { plainText } from '../../../core/formats/line-ends';
import { parseYaml } from '../../../core/formats/yaml';
import { LIMITS } from '../../../core/limits';
import { messageOf, Problem } from '../../../core/problem';
import { readText } from '../../system/files';
import { type Folder, type Table, tableOf } from '../../workspace/setup/folder';

/** A missing file is an empty one. */
export function readFile(folder: Folder, name: string): string {
  if (!folder.has(name)) return '';
  return plainText(readText(join(folder.path, name), LIMITS.configBytes, folder.child(name).way));
}

export function readJson(folder: Folder, name: string): Table {
  const text = readFile(folder, name).trim();
  try {
    return tableOf(JSON.parse(text || '{}'));
  } catch (error) {
    throw new Problem(`${folder.child(name).way} is not valid JSON: ${messageOf(error)}.`);
  }
}

export function readToml(folder: Folder, name: string): Table {
  try {
    return parse(readFile(folder, name), { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const cause = error.message.split('\n')[0]?.replace('Invalid TOML document: ', '');
    throw new Problem(`${folder.child(name).way} is not valid TOML: line ${error.line}: ${cause}.`);
  }
}

export function readYaml(folder: Folder, name: string, text: string = readFile(folder, name)): Table {
  const { data, broken } = parseYaml(text);
  if (!broken) return tableOf(data);
  const cause = broken.cause.replace(/\.$/, '');
  throw new Problem(`${folder.child(name).way} is not valid YAML: line ${broken.line}: ${cause}.`);
}

/** One broken file must not hide what the others say. */
export function orNotice<T>(notices: Set<string>, read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    notices.add(`${error.message} No checks were taken from it.`);
    return undefined;
  }
}
