import { type Folder, stringsOf, tableOf } from '../../../workspace/setup/folder';
import { readFile, readYaml } from '../files';
import type { Step } from './types';

/** A file with inputs declares them in a document of their own, ahead of the jobs. */
const HEADER = /^spec:\n[\s\S]*?^---.*$/m;

export function gitlabSteps(root: Folder, file: string): Step[] {
  const text = readFile(root, file).replace(HEADER, (header) => header.replace(/.+/g, ''));
  return Object.entries(readYaml(root, file, text)).flatMap(([name, job]) => {
    const { before_script: before, script, environment, secrets, allow_failure: mayFail } = tableOf(job);
    if (!script || name.startsWith('.') || environment || secrets || mayFail === true) return [];
    return { script: stringsOf([before, script].flat(10)).join('\n'), folder: root, variables: [] };
  });
}
