// The emulator serves no git, and knows nothing of what is pushed: a pull request's commits are made up, and it never has
// conflicts. It has no commit statuses, replies to line comments, issue dependencies, GraphQL, device flow or ETags. It
// takes any token, does not say whether one may push, and opens a second pull request for the same branch.
import { join } from 'node:path';
import { createEmulator } from 'emulate';
import { gitOn, rawApi, USERS, type User } from './hosting';
import type { World } from './world';

/** The GitHub emulator on loopback, with the `USERS`. It is used as `startGitea` is. */
export async function startGitHub() {
  const tokens = Object.fromEntries(USERS.map((login) => [login, `ghp_${login}0123456789abcdef`]));
  const seed = {
    tokens: Object.fromEntries(USERS.map((login) => [tokens[login], { login, scopes: ['repo', 'user'] }])),
    github: { users: USERS.map((login) => ({ login })) },
  };
  const emulator = await createEmulator({ service: 'github', port: 0, seed });
  const url = emulator.url.replace('localhost', '127.0.0.1');
  const api = rawApi(url, tokens);

  let count = 0;
  /** The world's `origin` becomes a bare repository in the world, whose path ends in the owner and the name. */
  async function host(world: World, { as = 'owner' as User, isPrivate = false } = {}) {
    count += 1;
    const [owner, name] = ['owner', `shop-${count}`];
    await api('POST', '/user/repos', { name, private: isPrivate, auto_init: true });
    await api('PUT', `/repos/${owner}/${name}/collaborators/writer`, { permission: 'push' });
    const cloneUrl = join(world.dir, 'github', owner, `${name}.git`);
    world.git('clone', '-q', '--bare', '.', cloneUrl);
    world.git('remote', 'add', 'origin', cloneUrl);
    Object.assign(world.env, { GITHUB_API_URL: url, GITHUB_TOKEN: tokens[as] });
    return {
      owner,
      name,
      cloneUrl,
      api: rawApi(`${url}/repos/${owner}/${name}`, tokens),
      ...gitOn(world, cloneUrl, cloneUrl),
    };
  }
  return { url, tokens, api, host, stop: () => emulator.close() };
}
