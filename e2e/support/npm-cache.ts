import { execFileSync } from 'node:child_process';

const setting = (name: string) => execFileSync('npm', ['config', 'get', name], { encoding: 'utf8' }).trim();

/** The variables with which a world's npm takes the packages that set-up fetched, from where set-up fetched them. */
export function npmOfSetUp() {
  return {
    npm_config_cache: setting('cache'),
    npm_config_registry: setting('registry'),
    npm_config_prefer_offline: 'true',
  };
}
