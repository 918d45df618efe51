// Which folders of a project may have something to install.
import { type Folder, namesIn } from './folder';
import { venvsIn } from './venvs';

const MANIFESTS = [
  'package.json',
  'pyproject.toml',
  'requirements.txt',
  'setup.py',
  'Pipfile',
  'go.mod',
  'go.work',
  'Cargo.toml',
];
/** A manifest in one of these is not the project's own. */
export const ASIDE: RegExp =
  /^([._].*|node_modules|vendor|third[-_]party|dist|build|out|target|tmp|docs?|(example|sample|template|fixture|test)s?|testdata|v?env)$/;
const MOST_ENTRIES = { top: 300, inner: 50 };
const MOST_OPENED = 40;
const MOST_PROBED = 150;

/** The project's own folder is always among them. */
export function packagesOf(project: Folder): Folder[] {
  const below = foldersBelow(project);
  // Beside a manifest at the top, others may be optional or for another platform. The person's folder shows which count.
  if (isPackage(project)) return [project, ...below.filter((folder) => isInstalled(folder) && isPackage(folder))];
  const found = below.filter(isPackage);
  const outermost = found.filter(
    (folder) => isInstalled(folder) || !found.some(({ way }) => folder.way.startsWith(`${way}/`)),
  );
  return [project, ...(found.length ? outermost : project.lineage.filter(isPackage).slice(0, 1))];
}

function foldersBelow(project: Folder): Folder[] {
  const inside = (folder: Folder, most: number): Folder[] =>
    namesIn(folder.path, most, 'folders').flatMap((name) => (ASIDE.test(name) ? [] : folder.child(name)));
  const first = inside(project, MOST_ENTRIES.top);
  const second = first.slice(0, MOST_OPENED).flatMap((folder) => inside(folder, MOST_ENTRIES.inner));
  return [...first, ...second].slice(0, MOST_PROBED);
}

function isPackage(folder: Folder): boolean {
  return folder.has(...MANIFESTS);
}

function isInstalled({ theirs }: Folder): boolean {
  return theirs.has('node_modules', '.pnp.cjs') || (isPackage(theirs) && venvsIn(theirs).length > 0);
}
