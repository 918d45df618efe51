import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { projectStatus, signInWithToken, siteFor } from '../../src/main/forges/sign-in';
import { cloneProject } from '../../src/main/projects/clone';
import { fetchBranch, pushCommit, remoteTips } from '../../src/main/system/git/remotes';
import { eventually } from '../cli/fixtures';
import { CIPHER, forgesOf, troubleOf } from '../support/forges';
import { startGitea } from '../support/gitea';
import { startGitHub } from '../support/github';
import { makeWorld } from '../support/make-world';
import { root } from '../support/world';

const servers = {};
// With pages of three, every longer list shows whether its end is reached.
beforeAll(async () => {
  servers.github = await startGitHub();
  servers.gitea = await startGitea({ pageSize: 3 });
});
afterAll(() => Promise.all(Object.values(servers).map((server) => server.stop())));

async function hosted(kind, options?) {
  const world = makeWorld({ 'a.txt': 'one\ntwo\nthree\n' });
  const repo = await servers[kind].host(world, options);
  const connection = await forgesOf(world).connect(world.project);
  const { GITEA_TOKEN: _, GITHUB_TOKEN: __, ...env } = world.env;
  const checkout = { cwd: world.project, env };
  const commit = (files) => {
    world.write(files);
    world.git('add', '-A');
    world.git('commit', '-qm', 'Work');
    return world.git('rev-parse', 'HEAD');
  };
  const push = (id, branch) => pushCommit(checkout, connection.remote, id, branch);
  const open = async (isDraft = false) => {
    expect(await push(commit({ 'a.txt': 'one\n2\nthree\n' }), 'ralph/one')).toEqual({ result: 'pushed' });
    return connection.forge.openPull({ title: 'Count', body: 'Why', head: 'ralph/one', base: 'main', isDraft });
  };
  return { ...connection, world, repo, checkout, commit, push, open };
}

describe.each(['gitea', 'github'])('%s', (kind) => {
  const isGitea = kind === 'gitea';

  test.each(['owner', 'writer'])('the %s knows the repository, and who may write to it', async (as) => {
    const { forge, repo, world, site } = await hosted(kind, { as });
    await repo.api('PUT', '/collaborators/stranger', { permission: isGitea ? 'read' : 'triage' });
    expect(await forge.whoAmI()).toBe(as);
    expect(await forge.repository()).toMatchObject({ name: repo.name, defaultBranch: 'main', mayPush: true });
    expect((await forgesOf(world).repositories(site)).map(({ name }) => name)).toContain(repo.name);
    const logins = ['owner', 'writer', 'stranger', 'nobody', 'helper[bot]', ''];
    expect(await Promise.all(logins.map((login) => forge.mayWrite(login)))).toEqual([
      true,
      true,
      false,
      false,
      false,
      false,
    ]);
  });

  test('a pull request is opened, found, changed and merged only at the expected commit', async () => {
    const { forge, open } = await hosted(kind);
    expect(await forge.findPull('ralph/one')).toBeUndefined();
    const { number, head, ...opened } = await open(true);
    expect(opened).toMatchObject({
      title: 'Count',
      body: 'Why',
      state: 'open',
      isDraft: true,
      base: { branch: 'main' },
    });
    expect(await forge.findPull('ralph/one')).toMatchObject({ number, head: { branch: 'ralph/one' } });
    expect(await forge.findPull('one')).toBeUndefined();
    expect(await forge.updatePull(number, { title: 'Count on' })).toMatchObject({
      title: 'Count on',
      body: 'Why',
      isDraft: true,
    });
    expect(await forge.updatePull(number, { body: 'Now', isDraft: false })).toMatchObject({
      title: 'Count on',
      body: 'Now',
      isDraft: false,
    });

    await eventually(async () => (await forge.pull(number)).conflicts, 300).toBe('none');
    expect(await forge.merge(number, '1'.repeat(40))).toBe('moved');
    await eventually(() => forge.merge(number, head.commit), 300).toBe('merged');
    expect(await forge.merge(number, head.commit)).toBe('merged');
    expect(await forge.findPull('ralph/one')).toMatchObject({ number, state: 'merged' });
  });

  test('remarks come with their place and verdict, without unsent or dismissed reviews, and can be answered', async () => {
    const { forge, repo, open } = await hosted(kind);
    const { number } = await open();
    const review = (body, as = 'writer') => repo.api('POST', `/pulls/${number}/reviews`, body, as);
    const dismissed = await review({ event: 'REQUEST_CHANGES', body: 'Withdrawn' });
    await repo.api(isGitea ? 'POST' : 'PUT', `/pulls/${number}/reviews/${dismissed.id}/dismissals`, { message: 'No' });
    const line = { path: 'a.txt', body: 'Spell it' };
    await review({
      event: 'REQUEST_CHANGES',
      body: 'Not yet',
      comments: isGitea ? [{ ...line, new_position: 2 }] : [],
    });
    if (!isGitea) await repo.api('POST', `/pulls/${number}/comments`, { ...line, line: 2 }, 'writer');
    await review(
      { body: 'Unsent', comments: [{ path: 'a.txt', body: 'Unsent', position: 1, new_position: 1 }] },
      'stranger',
    );
    for (const body of ['A', 'B', 'C', 'D']) await repo.api('POST', `/issues/${number}/comments`, { body }, 'stranger');

    const remarks = await forge.remarks(number);
    const saying = (body) => remarks.find((each) => each.body === body);
    expect(remarks.map(({ body }) => body).sort()).toEqual(['A', 'B', 'C', 'D', 'Not yet', 'Spell it']);
    expect(saying('Not yet')).toMatchObject({ kind: 'review', author: 'writer', verdict: 'changes-requested' });
    expect(saying('A')).toMatchObject({ kind: 'comment', author: 'stranger' });
    expect(saying('Spell it')).toMatchObject({ kind: 'line', place: { path: 'a.txt', line: 2, side: 'new' } });

    await forge.answer(number, saying('Spell it'), 'Spelled');
    await forge.answer(number, saying('Not yet'), 'Ready');
    const after = await forge.remarks(number);
    expect(after).toEqual(expect.arrayContaining(remarks));
    expect(new Set(after.map(({ id }) => id)).size).toBe(8);
    expect(after.find(({ body }) => body.endsWith('Ready')).body).toContain(saying('Not yet').url);
    expect(after.find(({ body }) => body.endsWith('Spelled'))).toMatchObject(
      isGitea
        ? { author: 'owner', thread: saying('Spell it').thread, place: { hunk: expect.stringContaining('+2') } }
        : { author: 'owner', kind: 'comment' },
    );
  });

  test('the newest CI job of each name is read, with what it reported', async () => {
    const { forge, repo, open } = await hosted(kind);
    const { commit } = (await open()).head;
    expect(await forge.ci(commit)).toEqual([]);
    const report = (name, state, description) => {
      const conclusion = state === 'passed' ? 'success' : 'failure';
      const check = { name, head_sha: commit, status: 'completed', conclusion, output: { title: description } };
      return isGitea ? forge.setStatus(commit, { name, state, description }) : repo.api('POST', '/check-runs', check);
    };
    for (const name of ['a', 'b', 'c', 'd']) await report(name, 'passed', 'Fine');
    await report('b', 'failed', 'Expected 5');
    const jobs = (await forge.ci(commit)).sort((a, b) => a.name.localeCompare(b.name));
    expect(jobs.map(({ name, state }) => `${name} ${state}`)).toEqual(['a passed', 'b failed', 'c passed', 'd passed']);
    expect(await forge.logOf(jobs[1])).toBe('Expected 5');
  });

  test('issues are listed by label, labelled and commented on', async () => {
    const { forge, repo, open, world } = await hosted(kind);
    const pull = await open();
    const numbers = [];
    for (const title of ['A', 'B', 'C', 'D', 'E', 'F'])
      numbers.push((await repo.api('POST', '/issues', { title, body: `Do ${title}` }, 'stranger')).number);
    expect(await forge.issues('for: ralph')).toEqual([]);
    for (const number of [pull.number, ...numbers.slice(0, 5), numbers[0]]) await forge.addLabel(number, 'for: ralph');
    await repo.api('PATCH', `/issues/${numbers[4]}`, { state: 'closed' });
    const issues = await forge.issues('for: ralph');
    expect(issues.map(({ title }) => title)).toEqual(['A', 'B', 'C', 'D']);
    expect(issues[0]).toMatchObject({ body: 'Do A', author: 'stranger', labels: ['for: ralph'], isOpen: true });
    expect(await forge.issue(numbers[4])).toMatchObject({ isOpen: false });
    expect([await forge.issue(pull.number), await forge.issue(99)]).toEqual([undefined, undefined]);
    expect(await forge.blockers(numbers[0])).toEqual([]);

    const [{ number }] = issues;
    expect(await forge.labeller(issues[0], 'for: ralph')).toMatchObject({ login: 'owner' });
    for (const _ of [1, 2]) await forge.removeLabel(number, 'for: ralph');
    expect((await forge.issue(number)).labels).toEqual([]);
    const { id } = await forge.addComment(number, 'Begun');
    await forge.editComment(id, 'Done');
    expect(await forge.comments(number)).toMatchObject([{ id, author: 'owner', body: 'Done' }]);
    world.env[isGitea ? 'GITEA_TOKEN' : 'GITHUB_TOKEN'] = servers[kind].tokens.writer;
    await (await forgesOf(world).connect(world.project)).forge.addLabel(number, 'for: ralph');
    expect(await forge.labeller(issues[0], 'for: ralph')).toMatchObject({ login: 'writer' });
  });

  test("a push is never forced and safe to repeat, and leaves the person's repository as it was", async () => {
    const { world, repo, checkout, remote, commit, push } = await hosted(kind, { isPrivate: true });
    const first = commit({ 'b.txt': 'b' });
    const hook = '#!/bin/sh\ntouch "$NOTES/hook"\n';
    world.write({ '.git/hooks/pre-push': hook, '.git/hooks/reference-transaction': hook });
    world.git('config', 'credential.helper', 'store');
    for (const _ of [1, 2]) expect(await push(first, 'ralph/x')).toEqual({ result: 'pushed' });
    const theirs = repo.push('ralph/x', { 'c.txt': 'c' });
    const refs = world.git('for-each-ref');
    expect(await fetchBranch(checkout, remote, 'ralph/x')).toBe(theirs);
    expect(await fetchBranch(checkout, remote, 'x')).toBeUndefined();
    expect([world.git('show', `${theirs}:c.txt`), world.git('for-each-ref')]).toEqual(['c', refs]);
    expect(await push(first, 'ralph/x')).toEqual({ result: 'pushed' });
    const second = world.git('commit-tree', '-p', first, '-m', 'More', `${first}^{tree}`);
    expect(await push(second, 'ralph/x')).toEqual({ result: 'behind', tip: theirs });
    expect(Object.fromEntries(await remoteTips(checkout, remote))).toEqual({
      main: repo.git('rev-parse', 'main'),
      'ralph/x': theirs,
    });
    const traces = [
      join(world.notes, 'hook'),
      join(world.project, '.git/FETCH_HEAD'),
      join(world.env.HOME, '.git-credentials'),
    ];
    expect(traces.filter(existsSync)).toEqual([]);
  });
});

describe('what only the real server shows', () => {
  test('a pull request is opened once, and found after a rename and without its branch', async () => {
    const { forge, repo, open, commit, push } = await hosted('gitea');
    const { number } = await open();
    const again = { title: 'Again', body: '', head: 'ralph/one', base: 'main', isDraft: false };
    expect(await forge.openPull(again)).toMatchObject({ number, title: 'Count' });
    await repo.api('PATCH', `/pulls/${number}`, { state: 'closed' });
    await repo.api('DELETE', '/branches/ralph/one');
    await repo.api('PATCH', '', { name: `${repo.name}-renamed` });
    expect(await forge.findPull('ralph/one')).toMatchObject({ number, state: 'closed' });
    await forge.addComment(number, 'Still here');
    expect(await forge.comments(number)).toMatchObject([{ body: 'Still here' }]);
    expect(await push(commit({ b: 'b' }), 'ralph/two')).toEqual({ result: 'pushed' });
  });

  test('a push takes the content of files in Git LFS along', async () => {
    const { world, repo, checkout, commit, push } = await hosted('gitea', { isPrivate: true });
    world.env.PATH += delimiter + join(root, '.cache', 'services', 'git-lfs', 'bin');
    checkout.env.PATH = world.env.PATH;
    world.git('lfs', 'install', '--local');
    const id = commit({ 'art/.gitattributes': '*.bin filter=lfs -text\n', 'art/logo.bin': 'The picture' });
    expect(world.git('cat-file', 'blob', `${id}:art/logo.bin`)).toContain('oid sha256:');
    expect(await push(id, 'art')).toEqual({ result: 'pushed' });
    const { url, tokens } = servers.gitea;
    const address = `${url}/api/v1/repos/owner/${repo.name}/media/art/logo.bin?ref=${id}`;
    const file = await fetch(address, { headers: { authorization: `token ${tokens.owner}` } });
    expect(await file.text()).toBe('The picture');
    expect(world.git('status', '--porcelain')).toBe('');
  });

  test('a protected branch refuses a push and a merge', async () => {
    const { forge, repo, open, push } = await hosted('gitea', { as: 'writer' });
    await repo.api('POST', '/branch_protections', { rule_name: 'main', required_approvals: 1 });
    const { number, head } = await open();
    expect(await push(head.commit, 'main')).toMatchObject({ result: 'protected', trouble: { kind: 'protected' } });
    await eventually(() => troubleOf(forge.merge(number, head.commit)), 300).toMatchObject({ kind: 'protected' });
  });

  test('a bad token, a reader and a hidden repository each get their own trouble', async () => {
    const { world, repo, checkout, commit, push, forge } = await hosted('gitea', { as: 'stranger' });
    const work = commit({ b: 'b' });
    expect((await forge.repository()).mayPush).toBe(false);
    expect(await push(work, 'x')).toMatchObject({ result: 'trouble', trouble: { kind: 'token' } });
    await repo.api('PATCH', '', { private: true });
    expect(await troubleOf(forge.issue(1))).toMatchObject({ kind: 'missing' });
    expect(await push(work, 'x')).toMatchObject({ trouble: { kind: 'missing' } });
    world.env.GITEA_TOKEN = 'f'.repeat(40);
    const refused = await forgesOf(world).connect(world.project);
    expect(await troubleOf(refused.forge.whoAmI())).toMatchObject({ kind: 'token' });
    expect(await pushCommit(checkout, refused.remote, work, 'x')).toMatchObject({ trouble: { kind: 'token' } });
  });

  test("in an organisation, a team that only reads is not taken for a writer by a writer's token", async () => {
    const { api } = servers.gitea;
    await api('POST', '/orgs', { username: 'acme' });
    for (const [member, permission] of Object.entries({ stranger: 'read', writer: 'write' })) {
      const units = ['repo.code', 'repo.issues', 'repo.pulls'];
      const team = await api('POST', '/orgs/acme/teams', {
        name: `${member}s`,
        permission,
        units,
        includes_all_repositories: true,
      });
      await api('PUT', `/teams/${team.id}/members/${member}`);
      if (member === 'writer') await api('PUT', `/teams/${team.id}/members/owner`);
    }
    const { forge } = await hosted('gitea', { as: 'writer', organisation: 'acme' });
    expect([await forge.mayWrite('stranger'), await forge.mayWrite('owner')]).toEqual([false, true]);
  });

  test('blockers are listed, and none once dependencies are switched off', async () => {
    const { forge, repo } = await hosted('gitea');
    for (const title of ['First', 'Second']) await repo.api('POST', '/issues', { title });
    await repo.api('POST', '/issues/2/dependencies', { owner: repo.owner, repo: repo.name, index: 1 });
    expect(await forge.blockers(2)).toEqual([{ number: 1, title: 'First', isOpen: true, url: expect.any(String) }]);
    await repo.api('PATCH', '', { has_issues: true, internal_tracker: { enable_issue_dependencies: false } });
    expect(await forge.blockers(2)).toEqual([]);
  });

  test('the window recognises the server, signs in and clones a private repository', async () => {
    const { world, repo } = await hosted('gitea', { isPrivate: true });
    const { url, tokens } = servers.gitea;
    for (const name of ['GITEA_URL', 'GITEA_TOKEN']) delete world.env[name];
    const forges = forgesOf(world, CIPHER);
    const [request, told] = [{ address: repo.cloneUrl, parent: world.dir }, []];
    const clone = () => cloneProject(forges, request, world.env, undefined, (progress) => told.push(progress));
    expect(await projectStatus(forges, world.project)).toMatchObject({ site: { kind: 'gitea', url }, ways: ['token'] });
    expect(await troubleOf(clone())).toMatchObject({ kind: 'token' });

    await signInWithToken(forges, { site: await siteFor(forges, url) }, tokens.writer);
    const folder = await clone();
    expect(told.at(-1)).toMatchObject({ percent: 100 });
    expect(readFileSync(join(folder, 'a.txt'), 'utf8')).toContain('two');
    expect(readFileSync(join(folder, '.git/config'), 'utf8')).not.toContain(tokens.writer);
    expect(await projectStatus(forgesOf(world, CIPHER), folder)).toMatchObject({
      signIn: { login: 'writer', from: 'token' },
    });
  });
});
