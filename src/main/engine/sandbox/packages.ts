// Package managers in the sandbox: the registries that they reach, and the caches that they write.
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import which from 'which';
import { inHome } from '../../agents/shared/needs';
import { textIfAny } from '../../system/attempt';
import type { Environment } from '../../system/environment';

const PUBLIC_REGISTRIES = [
  ...['registry.npmjs.org', 'registry.yarnpkg.com', 'repo.yarnpkg.com', 'jsr.io', 'npm.jsr.io', 'nodejs.org'],
  ...['pypi.org', 'files.pythonhosted.org', 'conda.anaconda.org', 'repo.anaconda.com'],
  ...['proxy.golang.org', 'sum.golang.org', 'index.crates.io', 'static.crates.io'],
  ...['rubygems.org', 'index.rubygems.org', 'repo.packagist.org', 'api.nuget.org', 'repo.hex.pm', 'pub.dev'],
  ...['repo.maven.apache.org', 'repo1.maven.org', 'plugins.gradle.org', 'services.gradle.org'],
];
const REGISTRY_VARIABLE =
  /^(npm_config_.*(registry|disturl)|(yarn|bun_config|corepack)_.*registry.*|(pip|uv)_.*(index|find_links).*|pdm_pypi_url|GOPROXY|GOSUMDB|cargo_registries_.*_index|conda_channel.*|bundle_mirror.*)$/i;
const ADDRESS = /https?:\/\/[^\s"'<>,|\]]+/g;

/** As the sandbox lists them: with the port, unless it is the usual one. */
export function hostsIn(text: string): string[] {
  return (text.match(ADDRESS) ?? []).flatMap((address) => (URL.canParse(address) ? new URL(address).host : []));
}

export function textsOf(paths: string[]): string[] {
  return paths.map((path) => textIfAny(path) ?? '');
}

/** Only the machine's own settings are read, so that no file of a project can widen the sandbox. */
export function registryHosts(env: Environment): string[] {
  const config = env.XDG_CONFIG_HOME || inHome(env, '.config');
  const node = which.sync('node', { path: env.PATH, nothrow: true });
  const files = [
    ...[
      '.npmrc',
      '.yarnrc',
      '.yarnrc.yml',
      '.bunfig.toml',
      '.pip/pip.conf',
      '.condarc',
      '.gemrc',
      '.m2/settings.xml',
    ].map((name) => inHome(env, name)),
    ...['pip/pip.conf', 'uv/uv.toml', 'pdm/config.toml', 'pnpm/rc', 'go/env'].map((name) => join(config, name)),
    ...['config.toml', 'config'].map((name) => join(cargoHome(env), name)),
    ...['/etc/npmrc', '/etc/pip.conf', '/etc/uv/uv.toml', ...(node ? [join(dirname(node), '..', 'etc', 'npmrc')] : [])],
    ...Object.entries(env).flatMap(([name, path]) =>
      /^(npm_config_(user|global)config|PIP_CONFIG_FILE|GOENV)$/i.test(name) ? path : [],
    ),
  ];
  const settings = textsOf(files).map((text) => text.replace(/^\s*[#;].*|^.*(proxy\s*=|xmlns|schemaLocation).*/gm, ''));
  const variables = Object.entries(env).flatMap(([name, value]) => (REGISTRY_VARIABLE.test(name) ? value : []));
  return [...PUBLIC_REGISTRIES, ...[...settings, ...variables].flatMap(hostsIn)];
}

function cargoHome(env: Environment): string {
  return env.CARGO_HOME || inHome(env, '.cargo');
}

/** The folder of a project's caches that processes write to. The note beside it says when that last was. */
export function openCaches(home: string, env: Environment): string {
  const caches = join(home, 'files');
  if (!existsSync(caches)) {
    mkdirSync(join(caches, 'cargo'), { recursive: true });
    for (const name of ['config.toml', 'config']) symlinkSync(join(cargoHome(env), name), join(caches, 'cargo', name));
  }
  writeFileSync(join(home, 'used'), '');
  return caches;
}

/**
 * What is in a cache is run later, so the person's own stay read-only, and the project has a set of its own. `isInPlace`:
 * their folder's packages are tied to their store.
 */
export function cacheEnvironment(caches: string, env: Environment, isInPlace: boolean): Environment {
  const at = (name: string): string => join(caches, name);
  const theirs = env.XDG_CACHE_HOME || inHome(env, '.cache');
  // Browsers that tests drive are large, and do not come from a registry.
  const browsers = Object.entries({ PLAYWRIGHT_BROWSERS_PATH: 'ms-playwright', CYPRESS_CACHE_FOLDER: 'Cypress' })
    .map(([name, folder]) => [name, env[name] ?? join(theirs, folder)] as const)
    .filter(([, folder]) => existsSync(folder));
  return {
    ...Object.fromEntries(browsers),
    XDG_CACHE_HOME: caches,
    npm_config_cache: at('npm'),
    npm_config_update_notifier: 'false',
    COREPACK_HOME: at('corepack'),
    YARN_GLOBAL_FOLDER: at('yarn-global'),
    BUN_INSTALL_CACHE_DIR: at('bun'),
    PIP_CACHE_DIR: at('pip'),
    UV_CACHE_DIR: at('uv'),
    UV_LINK_MODE: 'copy',
    POETRY_CACHE_DIR: at('poetry'),
    GOPATH: at('go'),
    GOMODCACHE: at('go/pkg/mod'),
    GOCACHE: at('go-build'),
    CARGO_HOME: at('cargo'),
    GRADLE_USER_HOME: at('gradle'),
    NUGET_PACKAGES: at('nuget'),
    MAVEN_OPTS: `${env.MAVEN_OPTS ?? ''} -Dmaven.repo.local=${at('maven')}`.trim(),
    ...(!isInPlace && { PNPM_HOME: at('pnpm-home') }),
  };
}
