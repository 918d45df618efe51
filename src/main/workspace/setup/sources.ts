// A bounded look at a project's own files.
import { type Folder, namesIn } from './folder';

const NOT_ITS_OWN =
  /^(\..*|node_modules|vendor|third[-_]party|dist|build|out|target|v?env|site-packages|__pycache__|_*fixtures?_*|testdata)$/;
const MOST_FOLDERS = 400;
const MOST_ENTRIES = 500;

/** The ways from `top` to the files with such a name, the nearest first. */
export function filesNamed(top: Folder, name: RegExp): string[] {
  const found: string[] = [];
  const queue = [top];
  for (const folder of queue) {
    const inner = namesIn(folder.path, MOST_ENTRIES, 'folders');
    const files = namesIn(folder.path, MOST_ENTRIES).filter((each) => name.test(each) && !inner.includes(each));
    found.push(...files.map((each) => top.wayTo(folder.child(each))));
    for (const each of inner) {
      if (queue.length >= MOST_FOLDERS || NOT_ITS_OWN.test(each)) continue;
      if (!folder.child(each).has('pyvenv.cfg', 'conda-meta', '.git')) queue.push(folder.child(each));
    }
  }
  return found;
}
