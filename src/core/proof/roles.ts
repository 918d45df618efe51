// Which files judge the work, and which are the work. This is a judgement, so the tests that ran are compared as well.

/** `mixed` files hold both: a manifest with a runner's settings, or a source file with its tests. */
export type Role = 'test' | 'data' | 'settings' | 'mixed' | 'dependencies' | 'code';

const SOURCE =
  /\.([cm]?[jt]sx?|vue|svelte|py|go|rs|rb|java|kt|scala|swift|c|cc|cpp|h|hpp|cs|fs|php|exs?|dart|lua|pl|t|sh|bash|bats)$/;
const TEST_FOLDER = /(^|\/)(tests?|spec|__tests?__|__mocks__|__snapshots__|e2e|testdata|_*fixtures?_*|cypress)\//i;
const TEST_NAME =
  /(^|[._-])tests?(-d)?\.\w+$|[._]spec\.\w+$|^test[_-].+\.(py|[cm]?js|sh|rb|c)$|[a-z]Tests?\.\w+$|\.bats$/;
const TEST_HELPER = /(^|[/._-])test(ing)?[_-]?(utils?|utilities|helpers?|support|setup)([/._-]|$)/i;
const EXPECTATION = /(^|[/._-])(expected|golden|fixtures?|test[_-]?(cases|data))([/._-]|$)|\.(snap|snapshot|ambr)$/;
const SETTINGS = new RegExp(
  `^(${[
    '(jest|vitest|vite|playwright|cypress|eslint|babel|karma|ava|prettier)[.-](.+\\.)?(config|conf|setup|workspace|preset)(\\..+)?',
    '\\.(eslint|mocha|nyc|c8|babel|swc|prettier|tap|npm|yarn|coverage|pylint)rc(\\..+)?',
    '\\.(eslint|prettier)ignore|biome\\.jsonc?|[jt]sconfig(\\..+)?\\.json|setupTests\\..+|bunfig\\.toml|(turbo|nx|lerna)\\.json',
    '\\.?(pytest|tox|mypy)\\.(ini|toml)|\\.?ruff\\.toml|\\.flake8|pyrightconfig\\.json|(conftest|noxfile|sitecustomize|usercustomize)\\.py',
    '\\.golangci\\..+|\\.?(clippy|nextest|rustfmt)\\.toml|\\.rspec|phpunit\\.xml.*|\\.pre-commit-config\\.yaml',
  ].join('|')})$`,
);
const RECIPES = /^((GNUm|[Mm])akefile|.+\.mk|[Jj]ustfile|Taskfile\.ya?ml)$/;
const MIXED = /^(package\.json|pyproject\.toml|setup\.cfg|Cargo\.toml|.+\.rs)$/;
const DEPENDENCIES =
  /^(.+[.-]lock(b|\.json|\.yaml)?|npm-shrinkwrap\.json|pnpm-workspace\.yaml|go\.(mod|sum|work)|Cargo\.toml|requirements.*\.txt|Pipfile|Gemfile)$/;

export const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

export function isSource(path: string): boolean {
  return SOURCE.test(path) && !/\.d\.[cm]?ts$/.test(path);
}

export function isManifest(path: string): boolean {
  return /^(package\.json|pyproject\.toml|setup\.cfg|Cargo\.toml|go\.mod)$/.test(nameOf(path));
}

export interface Judges {
  /** The scripts that the checks run. */
  scripts: ReadonlySet<string>;
  /** The checks go through Make or its like. */
  usesRecipes: boolean;
}

export function roleOf(
  path: string,
  { scripts, usesRecipes }: Judges = { scripts: new Set(), usesRecipes: false },
): Role {
  const name = nameOf(path);
  if (SETTINGS.test(name) || /(^|\/)\.cargo\/config/.test(path) || (usesRecipes && RECIPES.test(name)))
    return 'settings';
  const isAmongTests = TEST_FOLDER.test(path) && !(/(^|\/)spec\//.test(path) && name.endsWith('.md'));
  if (SOURCE.test(name) && (isAmongTests || TEST_NAME.test(name) || TEST_HELPER.test(path))) return 'test';
  if (scripts.has(path)) return 'settings';
  if (DEPENDENCIES.test(name) && !/(testdata|fixtures?_*)\//.test(path))
    return MIXED.test(name) ? 'mixed' : 'dependencies';
  if (isAmongTests || (EXPECTATION.test(path) && !SOURCE.test(name))) return 'data';
  return MIXED.test(name) ? 'mixed' : 'code';
}
