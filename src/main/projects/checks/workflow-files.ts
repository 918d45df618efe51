import { type Folder, namesIn } from '../../workspace/setup/folder';

const WORKFLOWS = '.github/workflows';
const MOST_WORKFLOWS = 100;

/** GitHub's, with those that look like the main one first. */
export function workflowFiles(root: Folder): string[] {
  const isMain = (name: string): number => Number(/^(ci|tests?|lint|checks?|main)\./.test(name));
  return namesIn(root.child(WORKFLOWS).path, MOST_WORKFLOWS)
    .filter((name) => /\.ya?ml$/.test(name))
    .sort((a, b) => isMain(b) - isMain(a))
    .map((name) => `${WORKFLOWS}/${name}`);
}
