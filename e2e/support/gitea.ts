import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { gitOn, rawApi, USERS, type User } from './hosting';
import { startServer } from './sandbox';
import { root, type World } from './world';

const CACHED = join(root, '.cache', 'services', 'gitea', 'bin', 'gitea');
const PROGRAM = existsSync(CACHED) ? CACHED : 'gitea';
const PASSWORD = 'only-for-tests-1A!';

const settings = (dir: string, port: number, pageSize: number) => `
RUN_USER = ${userInfo().username}
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
WORK_PATH = ${dir}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
DISABLE_SSH = true
OFFLINE_MODE = true
LFS_START_SERVER = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[repository]
ROOT = ${dir}/repositories
[security]
INSTALL_LOCK = true
[api]
MAX_RESPONSE_ITEMS = ${pageSize}
[indexer]
ISSUE_INDEXER_TYPE = db
[oauth2]
ENABLED = false
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Error
`;

/** A real Gitea on loopback, with the `USERS`. Start one for a file: each `host` makes a repository of its own. */
export async function startGitea({ pageSize = 50 } = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'ralph-gitea-')));
  const free = await startServer();
  free.stop();
  const { url } = free;
  writeFileSync(join(dir, 'app.ini'), settings(dir, free.port, pageSize));
  const [config, env] = [['--config', join(dir, 'app.ini')], { HOME: dir, PATH: process.env.PATH }];
  const child = spawn(PROGRAM, ['web', ...config], { env, cwd: dir });
  let log = '';
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (text) => {
      log = `${log}${text}`.slice(-4000);
    });
  const kill = () => child.kill('SIGKILL');
  process.once('exit', kill);
  const exited = once(child, 'exit');
  const stop = async () => {
    process.off('exit', kill);
    kill();
    await exited;
    rmSync(dir, { recursive: true, force: true, maxRetries: 10 });
  };

  const tokens: Record<string, string> = {};
  const api = rawApi(`${url}/api/v1`, tokens);
  try {
    while (!(await fetch(`${url}/api/v1/version`).catch(() => undefined))?.ok) {
      if (child.exitCode !== null)
        throw new Error(`Gitea did not start. Run "node scripts/setup.mjs services".\n${log}`);
      await sleep(100);
    }
    const admin = ['--username', 'keeper', '--email', 'keeper@example.invalid', '--password', PASSWORD, '--admin'];
    await promisify(execFile)(PROGRAM, ['admin', 'user', 'create', ...config, ...admin], { env, cwd: dir });
    tokens.keeper = await tokenOf(url, 'keeper');
    for (const username of USERS) {
      const user = { username, email: `${username}@example.invalid`, password: PASSWORD, must_change_password: false };
      await api('POST', '/admin/users', user, 'keeper');
      tokens[username] = await tokenOf(url, username);
    }
  } catch (error) {
    await stop();
    throw error;
  }

  let count = 0;
  /** Puts the world's project there as its `origin`, and gives the world the variables that sign in `as` someone. */
  async function host(world: World, { as = 'owner' as User, isPrivate = false, organisation = '' } = {}) {
    count += 1;
    const [owner, name] = [organisation || 'owner', `shop-${count}`];
    const path = `/repos/${owner}/${name}`;
    const made = { name, private: isPrivate, default_branch: 'main' };
    await api('POST', organisation ? `/orgs/${organisation}/repos` : '/user/repos', made);
    await api('PUT', `${path}/collaborators/writer`, { permission: 'write' });
    const cloneUrl = `${url}/${owner}/${name}.git`;
    const signedIn = (user: User) => cloneUrl.replace('//', `//${user}:${tokens[user]}@`);
    world.git('push', '-q', signedIn('owner'), 'main');
    world.git('remote', 'add', 'origin', cloneUrl);
    // Gitea takes in a first push a moment later, and has no pull requests until then.
    while ((await api('GET', path)).empty) await sleep(50);
    Object.assign(world.env, { GITEA_URL: url, GITEA_TOKEN: tokens[as] });
    return {
      owner,
      name,
      cloneUrl,
      /** Paths start from the repository, as in `api('GET', '/pulls')`. */
      api: rawApi(`${url}/api/v1${path}`, tokens),
      ...gitOn(world, join(dir, 'repositories', owner, `${name}.git`), signedIn('writer')),
    };
  }
  return { url, tokens, api, host, stop };
}

async function tokenOf(url: string, user: string) {
  const response = await fetch(`${url}/api/v1/users/${user}/tokens`, {
    method: 'POST',
    headers: { authorization: `Basic ${btoa(`${user}:${PASSWORD}`)}`, 'content-type': 'application/json' },
    body: JSON.stringify({ name: 'tests', scopes: ['all'] }),
  });
  if (!response.ok) throw new Error(`No token for ${user}: ${await response.text()}`);
  return (await response.json()).sha1;
}
