// Nothing records which extras and groups a person installed, so they are told from the packages that they have.
import { type Folder, listOf, tableOf } from './folder';
import { projectName } from './pyproject';
import { normalName } from './venvs';

export interface Extra {
  kind: 'extra' | 'group';
  name: string;
}

type Lists = Record<string, unknown[]>;

const FOR_CHECKS = /^(dev|develop|development|tests?|testing|lint|linting|typing|types)$/;

/** With nothing installed to go by, those that checks usually need. */
export function wantedExtras(folder: Folder, installed: Map<string, string>): Extra[] {
  const own = projectName(folder);
  return (['extra', 'group'] as const).flatMap((kind) => {
    const declared = listsOf(folder, kind);
    // What an agent has added to a list is not among the person's packages.
    const lists = { ...declared, ...listsOf(folder.theirs, kind) };
    const isWanted = (name: string): boolean => {
      const present = packagesIn(lists, name, own, new Set()).map((each) => installed.has(each));
      if (FOR_CHECKS.test(name)) return installed.size === 0 || present.includes(true);
      return present.length > 0 && !present.includes(false);
    };
    return Object.keys(declared).flatMap((name) => (isWanted(name) ? { kind, name } : []));
  });
}

function listsOf(folder: Folder, kind: Extra['kind']): Lists {
  const manifest = folder.toml('pyproject.toml');
  const poetry = tableOf(manifest, 'tool', 'poetry');
  const entries =
    kind === 'extra'
      ? Object.entries({ ...tableOf(poetry.extras), ...tableOf(manifest, 'project', 'optional-dependencies') })
      : [
          ...Object.entries(tableOf(poetry.group)).map(([name, group]) => [
            name,
            Object.keys(tableOf(group, 'dependencies')),
          ]),
          ...Object.entries(tableOf(manifest, 'dependency-groups')),
        ];
  return Object.fromEntries(entries.map(([name, list]) => [normalName(String(name)), listOf(list)]));
}

function packagesIn(lists: Lists, list: string, own: string, seen: Set<string>): string[] {
  if (seen.has(list)) return [];
  seen.add(list);
  const included = (name: unknown): string[] => packagesIn(lists, normalName(String(name).trim()), own, seen);
  return listOf(lists[list]).flatMap((requirement) => {
    if (typeof requirement !== 'string') return included(tableOf(requirement)['include-group']);
    // One with a marker may be for another platform.
    const [, name, extras = ''] = /^\s*([\w.-]+)\s*(?:\[([^\]]*)\])?[^;]*$/.exec(requirement) ?? [];
    if (!name) return [];
    return normalName(name) === own ? extras.split(',').flatMap(included) : normalName(name);
  });
}
