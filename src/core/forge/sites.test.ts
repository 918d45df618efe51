import { expect, test } from 'vitest';
import { parseAddress } from './address';
import { GITHUB, likelyRoot, locate, siteAt, tokenInVariables, wellKnownSite } from './sites';

const GITEA = { GITEA_URL: 'https://code.test:3000/git/' };
const ENTERPRISE = { GITHUB_API_URL: 'https://hub.test/api/v3' };

test.each([
  ['https://github.com/o/r.git', {}, 'https://api.github.com'],
  ['https://me:secret@GitHub.com/o/r/', {}, 'https://api.github.com'],
  ['git@github.com:o/r.git', GITEA, 'https://api.github.com'],
  ['ssh://git@ssh.github.com:443/o/r', {}, 'https://api.github.com'],
  ['acme@acme.ghe.com:o/r.git', {}, 'https://api.acme.ghe.com'],
  ['git@codeberg.org:o/r', ENTERPRISE, 'https://codeberg.org/api/v1'],
  ['https://code.test:3000/git/o/r.git', { ...GITEA, ...ENTERPRISE }, 'https://code.test:3000/git/api/v1'],
  ['ssh://git@hub.test:2222/o/r.git', { ...GITEA, ...ENTERPRISE }, 'https://hub.test/api/v3'],
  ['work:o/r', ENTERPRISE, 'https://hub.test/api/v3'],
  ['/srv/o/r.git', { GITHUB_API_URL: 'http://127.0.0.1:1' }, 'http://127.0.0.1:1'],
  ['C:\\srv\\o\\r.git', GITEA, 'https://code.test:3000/git/api/v1'],
  ['/tmp/bare.git https://github.com/o/r', ENTERPRISE, 'https://hub.test/api/v3'],
  ['git@github.com:o/r hub:r', {}, 'https://api.github.com'],
  ['https://github.com.other.test/o/r', { GITHUB_TOKEN: 't', GITEA_TOKEN: 't' }, undefined],
  ['https://github.com/r', {}, undefined],
])('%s with %j is on %s', (remote, variables, api) => {
  const found = locate(remote.split(' ').map(parseAddress), [], variables);
  expect(found && [found.site.api, found.repository]).toEqual(api && [api, { owner: 'o', name: 'r' }]);
});

test('a sign-in is found by its host or an alias, before a variable for another host', () => {
  const site = siteAt('gitea', 'https://own.test');
  for (const remote of ['https://own.test/o/r', 'git@own.test:o/r', 'alias:o/r'])
    expect(locate([parseAddress(remote)], [{ ...site, alsoAt: ['alias'] }], ENTERPRISE).site).toEqual(site);
});

test("a variable's token is for one site only", () => {
  const sites = [GITHUB, siteAt('github', 'https://hub.test'), wellKnownSite('a.ghe.com'), wellKnownSite('gitea.com')];
  const tokens = (variables) => sites.map((site) => tokenInVariables(site, variables) ?? '');
  expect(tokens({ GH_TOKEN: 'a\n', GITEA_TOKEN: 'b' })).toEqual(['a', '', '', '']);
  expect(tokens({ GITHUB_TOKEN: 'a', ...ENTERPRISE, GITEA_TOKEN: 'b', GITEA_URL: 'gitea.com' })).toEqual([
    '',
    'a',
    '',
    'b',
  ]);
});

test('a remote alone leads to plain http only on this computer, and never with its password', () => {
  const remotes = ['http://code.test/o/r', 'http://me:pw@127.0.0.1:3/git/o/r', 'git@code.test:o/r', '/o/r'];
  expect(remotes.map(parseAddress).map(likelyRoot)).toEqual([
    undefined,
    'http://127.0.0.1:3/git',
    'https://code.test',
    undefined,
  ]);
});
