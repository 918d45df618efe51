import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { saveWebhook } from '../../src/main/schedules/webhook/settings';
import { eventually, leaveNote, noteAppears, tasksRun, taskWorld } from '../cli/fixtures';
import { journalOf, run, start } from '../support/cli';
import { proxyFor } from '../support/forge-proxy';
import { startGitea } from '../support/gitea';
import { startGitHub } from '../support/github';
import { issuesOn } from '../support/issues';
import { openWebhook } from '../support/webhook';

const servers = {};
beforeAll(async () => {
  servers.github = await startGitHub();
  servers.gitea = await startGitea();
});
afterAll(() => Promise.all(Object.values(servers).map((server) => server.stop())));

const WRITE = 'echo "by $RALPH_ITEM" > "$RALPH_ITEM.txt"';
/** Past the time that checks get to show up. */
const A_MINUTE_LATER = '--import=data:text/javascript,Date.now=(now=>()=>now()+60000)(Date.now)';

async function scene({ kind = 'gitea', ids = ['t1'], script = WRITE, files = {} } = {}) {
  const world = taskWorld(ids, { config: 'maxRetries: 0', files });
  const repo = await servers[kind].host(world);
  world.env.RALPH_STUDIO_POLL_MS = '300';
  const agent = world.agent(`${script}\n[ -e "$RALPH_RESULT" ] || finish`);
  const plain = tasksRun(agent, 'test ! -e broken');
  const json = async (args, options?) => {
    const result = await run(world, [...args, '--json'], options);
    return { ...result, ...JSON.parse(result.stdout) };
  };
  const background = (args) => {
    const started = start(world, args);
    onTestFinished(async () => {
      started.child.kill('SIGKILL');
      await started.done;
    });
    return started;
  };
  const pulls = async () => (await repo.api('GET', '/pulls?state=all')).sort((a, b) => a.number - b.number);
  const answers = async (number = 1) =>
    (await repo.api('GET', `/issues/${number}/comments`))
      .map(({ body }) => body)
      .filter((body) => body.includes('studio:answer'));
  const say = (body, as = 'writer') => repo.api('POST', '/issues/1/comments', { body }, as);
  const setCi = (branch, state, description = '') =>
    repo.api('POST', `/statuses/${repo.git('rev-parse', branch)}`, { context: 'ci', state, description });
  const proxied = async () => {
    const proxy = await proxyFor(world);
    onTestFinished(proxy.stop);
    return proxy;
  };
  const deliver = [...plain, '--deliver', 'pr'];
  return { world, repo, agent, plain, deliver, json, background, pulls, answers, say, setCi, proxied };
}

test.each(['gitea', 'github'])('on %s, each task gets a pull request on the newest base', async (kind) => {
  const files = { '.github/PULL_REQUEST_TEMPLATE.md': '## Summary\n\n## Checklist\n\n- [ ] Read\n' };
  const script = `${WRITE}; finish "Wrote $PWD/a.txt in $HOME with $SHOP_SECRET"`;
  const { world, repo, deliver, json, pulls } = await scene({ kind, ids: ['t1', 't2'], files, script });
  world.env.SHOP_SECRET = 'hunter2-hunter2-hunter2';
  const tokenless = await json(deliver, { env: { GITEA_TOKEN: '', GITHUB_TOKEN: '' } });
  expect(tokenless).toMatchObject({ code: 2, error: expect.stringContaining('needs a token') });

  const base = repo.push('main', { 'new.txt': 'new\n' });
  const result = await json([...deliver, '--pr-per', 'task']);
  const opened = await pulls();
  expect(result).toMatchObject({ code: 0, pullRequests: [{ state: 'open' }, { state: 'open' }] });
  expect(opened.map(({ html_url }) => html_url)).toContain(result.pullRequest);
  expect(opened.map(({ title }) => title).sort()).toEqual(['Task t1', 'Task t2']);
  for (const { body, head, draft } of opened) {
    expect(body).toMatch(/^## Summary.*Wrote a\.txt in … with .*- \[ \] Read.*## Proof.*Checked.*## Cost/s);
    expect([body.includes('hunter2'), draft, repo.git('rev-parse', `${head.ref}^`)]).toEqual([false, false, base]);
  }
  if (kind === 'gitea')
    expect(await repo.api('GET', `/commits/${opened[0].head.sha}/statuses`)).toMatchObject([{ status: 'success' }]);
  expect((await json(deliver)).run).toBe(result.run);
  expect((await json(['pulls'])).pullRequests).toMatchObject([{ run: result.run }, { state: 'open' }]);
  expect([world.turns().length, (await pulls()).length]).toEqual([2, 2]);
  expect(JSON.stringify(journalOf(world))).not.toContain(servers[kind].tokens.owner);
});

test('a kill after each write to the forge still gives one pull request, one answer and one merge', async () => {
  const { world, repo, deliver, json, background, pulls, answers, say, setCi, proxied } = await scene();
  const proxy = await proxied();
  const killedAt = async (step, args) => {
    const { child, done } = background(args);
    proxy.after = (call) => step.test(call) && child.kill('SIGKILL');
    expect(await done).toMatchObject({ code: null });
    proxy.after = () => false;
  };
  await killedAt(/POST .*receive-pack/, deliver);
  await killedAt(/POST .*\/pulls$/, ['resume']);
  await killedAt(/POST .*\/statuses/, ['tasks', 'resume']);
  expect(await json(['resume', '--merge-pr'])).toMatchObject({ code: 0, pullRequests: [{ number: 1 }] });
  const branch = (await pulls())[0].head.ref;
  await setCi(branch, 'pending');
  await say('Add more');
  for (const step of [/POST .*receive-pack/, /PATCH /, /POST .*\/comments/]) await killedAt(step, ['pulls']);
  await setCi(branch, 'success');
  expect((await json(['pulls'])).pullRequests).toMatchObject([{ state: 'passed' }]);
  world.env.NODE_OPTIONS = A_MINUTE_LATER;
  await killedAt(/POST .*\/merge/, ['pulls', '--watch']);
  await repo.api('DELETE', `/branches/${branch}`);
  expect(await json(['pulls'])).toMatchObject({ code: 0, pullRequests: [{ state: 'merged' }] });
  expect([(await pulls()).length, (await answers()).length, world.turns().length]).toEqual([1, 1, 2]);
  expect(repo.git('branch', '--format=%(refname:short)')).toBe('main');
});

test('a server mends a failed job, a review and a conflict, also through a kill, and heeds no stranger', async () => {
  const script = `case $RALPH_ITEM in t1) echo ours > a.txt;; *-1) touch "$NOTES/began"; await_note go; ${WRITE};; *) echo both > a.txt;; esac`;
  const { world, repo, deliver, json, background, pulls, answers, say, setCi } = await scene({
    script,
    files: { 'a.txt': 'a\n' },
  });
  const [{ branch }] = (await json(deliver)).pullRequests;
  const webhook = await openWebhook();
  onTestFinished(webhook.close);
  saveWebhook(world.data, { url: webhook.url, format: 'slack' });
  const review = (body, as) =>
    repo.api(
      'POST',
      '/pulls/1/reviews',
      { event: 'COMMENT', comments: [{ path: 'a.txt', new_position: 1, body }] },
      as,
    );
  await review('STRANGE line', 'stranger');
  await say('STRANGE comment', 'stranger');
  await review('Say it louder', 'writer');
  await setCi(branch, 'failure', 'The build broke');
  const { body } = (await pulls())[0];
  await repo.api('PATCH', '/pulls/1', { title: 'My title', body: `Mine\n\n${body}` });

  const first = background(['serve']);
  await noteAppears(world, 'began');
  first.child.kill('SIGKILL');
  await first.done;
  leaveNote(world, 'go');
  background(['serve']);
  await eventually(() => journalOf(world).filter(({ type }) => type === 'pull-answered').length).toBe(2);
  const prompt = world.note('prompt-pull-request-mend-1-1');
  expect(prompt).toMatch(/The build broke.*line 1 of "a.txt".*Say it louder/s);
  expect(prompt).not.toContain('STRANGE');
  const reply = (await repo.api('GET', '/pulls/1/reviews')).at(-1);
  expect(await repo.api('GET', `/pulls/1/reviews/${reply.id}/comments`)).toMatchObject([
    { path: 'a.txt', body: expect.stringContaining(repo.git('rev-parse', branch)) },
  ]);
  expect((await pulls())[0]).toMatchObject({ title: 'My title', body: expect.stringMatching(/^Mine.*mend-1/s) });

  const base = repo.push('main', { 'a.txt': 'theirs\n' });
  await eventually(async () => (await answers()).length, 200).toBe(2);
  expect([repo.git('rev-parse', `${branch}^2`), repo.git('show', `${branch}:a.txt`)]).toEqual([base, 'both']);
  await setCi(branch, 'success');
  await eventually(() => journalOf(world).at(-1).seen?.ci).toBe('passed');
  await eventually(
    () => repo.api('POST', '/pulls/1/merge', { Do: 'merge' }, 'writer').then(() => 'merged', String),
    300,
  ).toBe('merged');
  await eventually(() => webhook.posts.map((post) => post.body.text)).toEqual([expect.stringContaining('Merged')]);
});

test('merging closes the task’s own issue and none that its text or its agent names, and calls nobody', async () => {
  const words = 'Fixes #1, closes owner/$REPO#1, resolves $LINK, fixes &#35;1, fixes !1 @stranger';
  const script = `${WRITE}; report "{\\"status\\":\\"done\\",\\"summary\\":\\"${words}\\",\\"commit_message\\":\\"${words}\\"}"`;
  const { world, repo, agent, background, pulls, setCi } = await scene({ script });
  const issue = await repo.api('POST', '/issues', { title: 'Unrelated' });
  Object.assign(world.env, { REPO: repo.name, LINK: issue.html_url });
  const flags = ['--agent-command', agent, '--verify-command', 'true', '--deliver', 'pr', '--merge-pr', '--watch'];
  const label = await repo.api('POST', '/labels', { name: 'ralph', color: '#ededed' });
  await repo.api('POST', '/issues', { title: 'Fixes #1 for @stranger', body: 'It closes #1', labels: [label.id] });
  const { done } = background(['tasks', 'run', 'gitea:ralph', ...flags]);
  await eventually(async () => (await pulls()).length, 200).toBe(1);
  await setCi((await pulls())[0].head.ref, 'success');
  expect(await done).toMatchObject({ code: 0, stdout: expect.stringMatching(/Pull request ".*\/pulls\/3\): Merged/) });
  // Gitea takes pushes in turn, so once this one has closed its issue, it has read the merge.
  await repo.api('POST', '/issues', { title: 'Meant' });
  repo.push('main', { 'b.txt': 'b\n' }, 'Closes #4');
  await eventually(async () => (await repo.api('GET', '/issues/4')).state, 200).toBe('closed');
  expect((await repo.api('GET', '/issues/1')).state).toBe('open');
  expect((await repo.api('GET', '/issues/2')).state).toBe('closed');
  expect(JSON.stringify(await repo.api('GET', '/issues/2/comments'))).toContain('/pulls/3');
  expect(await repo.api('GET', '/issues?state=all&type=pulls&mentioned_by=stranger')).toEqual([]);
});

test('offline, a refused token, a rate limit and a protected branch each have a state, and lose nothing', async () => {
  const { world, repo, deliver, json, pulls, proxied } = await scene();
  const proxy = await proxied();
  world.git('update-ref', 'refs/remotes/origin/main', 'main');
  const stands = (code, state) => ({ code, status: 'done', pullRequests: [{ state }] });
  proxy.before = () => [503];
  const offline = await json(deliver);
  expect(offline).toMatchObject(stands(1, 'offline'));
  proxy.before = () => undefined;
  const refused = await run(world, ['resume'], { env: { GITEA_TOKEN: 'revoked-token' } });
  expect(refused).toMatchObject({ code: 1, stdout: expect.stringMatching(/sign-in was refused.*Nothing is lost/s) });
  await repo.api('POST', '/branch_protections', { rule_name: 'ralph/*' });
  expect(await json(['resume'])).toMatchObject(stands(1, 'protected'));
  await repo.api('DELETE', `/branch_protections/${encodeURIComponent('ralph/*')}`);

  const { branch } = offline.pullRequests[0];
  repo.push(branch, { 'other.txt': 'other\n' });
  expect(await json(['resume'])).toMatchObject(stands(1, 'refused'));
  repo.git('branch', '-D', branch);

  const asked = [];
  proxy.before = (call) =>
    call.includes('/api/') && asked.push(Date.now()) === 1 ? [429, { 'retry-after': '3' }] : undefined;
  expect(await json(['resume'])).toMatchObject(stands(1, 'rate-limit'));
  await eventually(async () => (await json(['pulls'])).pullRequests[0].state, 1000).toBe('open');
  expect(asked[1] - asked[0]).toBeGreaterThanOrEqual(3000);
  expect([(await pulls()).length, world.turns()]).toEqual([1, ['t1']]);
});

test('a pull request is mended while its run goes on, follows a force-push, and says when a mend fails', async () => {
  const script = `case $RALPH_ITEM in t2) await_note go;; *-3) touch broken;; esac; ${WRITE}`;
  const { world, repo, deliver, json, background, pulls, answers, say } = await scene({ ids: ['t1', 't2'], script });
  const { done } = background([...deliver, '--pr-per', 'task']);
  await eventually(async () => (await pulls()).length, 200).toBe(1);
  await say('Add more', 'owner');
  await eventually(async () => (await answers()).length, 200).toBe(1);
  leaveNote(world, 'go');
  expect((await done).code).toBe(0);

  const branch = (await pulls())[0].head.ref;
  const theirs = repo.push('other', { 'theirs.txt': 'theirs\n' });
  const signedIn = repo.cloneUrl.replace('//', `//writer:${servers.gitea.tokens.writer}@`);
  world.git('fetch', '-q', signedIn, 'other');
  world.git('push', '-qf', signedIn, `${theirs}:refs/heads/${branch}`);
  await say('And more');
  await json(['pulls']);
  expect(repo.git('rev-parse', `${branch}^`)).toBe(theirs);

  await say('Break it');
  await repo.api('PATCH', '/pulls/2', { state: 'closed' });
  const failed = await json(['pulls', '--watch']);
  expect(failed).toMatchObject({ code: 3, pullRequests: [{ state: 'mend-failed' }, { state: 'closed' }] });
  expect([(await answers()).at(-1), repo.git('rev-parse', `${branch}^`)]).toEqual([
    expect.stringContaining('could not mend'),
    theirs,
  ]);
});

test('a finished run is turned: its agent resolves a conflict, and unshared work waits for the person', async () => {
  const script = `case $RALPH_ITEM-$RALPH_VISIT in t1-1) echo ours > a.txt;; t1-*) echo both > a.txt;; *) echo more >> private.txt;; esac`;
  const { world, repo, plain, json, pulls } = await scene({ ids: ['t1', 't2'], script, files: { 'a.txt': 'a\n' } });
  world.write({ 'private.txt': 'private\n', '.ralph/config.yaml': 'maxRetries: 2\n' });
  world.git('add', 'private.txt');
  world.git('commit', '-qm', 'Mine');
  await json(plain);
  repo.push('main', { 'a.txt': 'theirs\n' });
  const turned = await json(['pulls', 'open', '--pr-per', 'task']);
  expect(turned).toMatchObject({
    code: 3,
    tasks: [{ status: 'done' }, { question: expect.stringContaining('your team') }],
  });
  const opened = await pulls();
  expect([opened.length, repo.git('show', `${opened[0].head.ref}:a.txt`)]).toEqual([1, 'both']);
  expect(repo.git('log', '--all', '--', 'private.txt')).toBe('');
  expect((await json(['resume', '--choose', '1'])).code).toBe(0);
  expect(repo.git('show', `${(await pulls())[1].head.ref}:private.txt`)).toContain('private\nmore');
});

test('a mend that keeps being killed is left to the person', async () => {
  const script = `case $RALPH_ITEM in *mend*) await_note go;; esac; ${WRITE}`;
  const { world, deliver, json, background, say, answers } = await scene({ script });
  await json(deliver);
  await say('Add more');
  for (const turns of [2, 3, 4, 5]) {
    const { child, done } = background(['pulls']);
    await eventually(() => world.turns().length).toBe(turns);
    child.kill('SIGKILL');
    await done;
  }
  leaveNote(world, 'go');
  expect((await json(['pulls'])).pullRequests).toMatchObject([{ error: expect.stringContaining('several times') }]);
  expect(await json(['resume'])).toMatchObject({ code: 0, pullRequests: [{ state: 'open' }] });
  expect(await answers()).toHaveLength(1);
});

test('resuming mends what has come back, and a review that asks for changes holds up the merge', async () => {
  const { world, repo, deliver, json, answers, setCi } = await scene();
  const [{ branch }] = (await json(deliver)).pullRequests;
  await setCi(branch, 'failure', 'The build broke');
  expect(await json(['resume'])).toMatchObject({ code: 0, pullRequests: [{ state: 'open' }] });
  await repo.api('POST', '/pulls/1/reviews', { event: 'REQUEST_CHANGES', body: 'Not like this' }, 'writer');
  expect((await json(deliver)).code).toBe(0);
  expect(await answers()).toEqual([
    expect.stringContaining('the failed checks'),
    expect.stringContaining('Mended this'),
  ]);

  await setCi(branch, 'success');
  await eventually(async () => (await repo.api('GET', '/pulls/1')).mergeable, 200).toBe(true);
  world.env.NODE_OPTIONS = A_MINUTE_LATER;
  expect((await json(['resume', '--merge-pr'])).pullRequests).toMatchObject([{ state: 'passed' }]);
  await repo.api('POST', '/pulls/1/reviews', { event: 'APPROVED' }, 'writer');
  await eventually(async () => (await json(['pulls'])).pullRequests[0].state, 1000).toBe('merged');
  expect(world.turns()).toHaveLength(3);
});

test('pull requests go to the default branch, and an issue that is opened again is done while others wait', async () => {
  const { world, repo, agent, json, pulls } = await scene();
  repo.push('develop', { 'new.txt': 'new\n' });
  await eventually(() => repo.api('PATCH', '', { default_branch: 'develop' }).catch(String), 200).toMatchObject({
    default_branch: 'develop',
  });
  world.git('update-ref', 'refs/remotes/origin/main', 'main');
  world.git('switch', '-qc', 'unshared');
  const issues = await issuesOn(repo, 'gitea', 'ralph');
  for (const title of ['Cart', 'Tax']) await issues.add(title);
  const command = [
    'tasks',
    'run',
    'gitea:ralph',
    '--agent-command',
    agent,
    '--verify-command',
    'true',
    '--deliver',
    'pr',
  ];
  await json(command);
  expect((await pulls()).map(({ base }) => base.ref)).toEqual(['develop', 'develop']);

  await issues.unlabel(1, 'ralph: in review');
  expect((await json(command)).code).toBe(0);
  expect((await pulls()).map(({ title }) => title).sort()).toEqual(['Cart', 'Cart', 'Tax']);
});
