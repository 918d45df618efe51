import { expect, onTestFinished, test } from 'vitest';
import { hasNote, leaveNote, makeWorld } from '../cli/fixtures';
import { run, runFolders, start } from '../support/cli';
import { startGitea } from '../support/gitea';
import { issuesOn } from '../support/issues';

const soon = (read) => expect.poll(read, { timeout: 90_000, interval: 300 });

/** Each issue gets a function with its test. A mend does what its prompt asks, and two tries wait for the kills. */
const AGENT = `prompt=$NOTES/prompt-$RALPH_ITEM-$RALPH_VISIT
if grep -q 'lint: missing licence' "$prompt"; then
  touch "$NOTES/mending"; await_note mend; echo '// MIT' >> part1.js; finish 'Added the licence'
elif grep -q 'Say what it returns' "$prompt"; then
  echo '// Returns its number.' >> part2.js; finish 'Described the result'
else
  [ "$RALPH_ITEM" = 3 ] && touch "$NOTES/working" && await_note work
  echo "exports.part = () => $RALPH_ITEM;" > "part$RALPH_ITEM.js"
  echo "require('node:test')('part $RALPH_ITEM', () => require('node:assert').equal(require('./part$RALPH_ITEM.js').part(), $RALPH_ITEM));" > "part$RALPH_ITEM.test.js"
  finish
fi`;

test('three labelled issues become three pull requests, two of them mended, with nobody there and through kills', async () => {
  const world = makeWorld({ 'first.test.js': "require('node:test')('first', () => {});\n" });
  const gitea = await startGitea();
  onTestFinished(gitea.stop);
  const repo = await gitea.host(world);
  const issues = await issuesOn(repo, 'gitea', 'ralph');
  const before = world.git('rev-parse', 'HEAD');
  world.env.RALPH_STUDIO_POLL_MS = '300';
  for (const title of ['Cart', 'Tax', 'Post']) await issues.add(title);
  const flags = ['--deliver', 'pr', '--agent-command', world.agent(AGENT), '--verify-command', 'node --test'];
  const saved = await run(world, [
    'schedules',
    'add',
    '--tasks',
    'gitea:ralph',
    '--on-new-issues',
    '--every',
    '1s',
    ...flags,
  ]);
  expect(saved.code, saved.output).toBe(0);

  const serve = () => {
    const { child, done } = start(world, ['serve', '-p', '0']);
    const kill = async () => {
      child.kill('SIGKILL');
      await done;
    };
    onTestFinished(kill);
    return kill;
  };
  const pulls = () => repo.api('GET', '/pulls?state=all');
  const pullOf = async (title) => (await pulls()).find((pull) => pull.title === title);
  const answersOn = async ({ number }) => {
    const reviews = await repo.api('GET', `/pulls/${number}/reviews`);
    const lines = await Promise.all(
      reviews.map(({ id }) => repo.api('GET', `/pulls/${number}/reviews/${id}/comments`)),
    );
    const said = [...lines.flat(), ...(await repo.api('GET', `/issues/${number}/comments`))];
    return said.filter(({ body }) => body.includes('ralph-studio:answer'));
  };

  let kill = serve();
  await soon(async () => hasNote(world, 'working') && (await pulls()).length).toBe(2);
  await kill();
  leaveNote(world, 'work');
  kill = serve();
  await soon(async () => (await pulls()).length).toBe(3);

  const [cart, tax, post] = await Promise.all(['Cart', 'Tax', 'Post'].map(pullOf));
  await repo.api('POST', `/statuses/${cart.head.sha}`, {
    context: 'ci',
    state: 'failure',
    description: 'lint: missing licence',
  });
  const comments = [{ path: 'part2.js', new_position: 1, body: 'Say what it returns' }];
  await repo.api('POST', `/pulls/${tax.number}/reviews`, { event: 'COMMENT', comments }, 'writer');
  await soon(() => hasNote(world, 'mending')).toBe(true);
  await kill();
  leaveNote(world, 'mend');
  serve();
  await soon(() => Promise.all([cart, tax, post].map(answersOn))).toMatchObject([
    [{ body: expect.stringContaining('Added the licence') }],
    [{ body: expect.stringContaining('Described the result'), path: 'part2.js' }],
    [],
  ]);

  expect(repo.git('show', `${cart.head.ref}:part1.js`)).toContain('// MIT');
  expect(repo.git('show', `${tax.head.ref}:part2.js`)).toContain('// Returns its number.');
  for (const [at, pull] of [cart, tax, post].entries()) {
    const [issue, { ref, sha }] = [at + 1, pull.head];
    expect(repo.git('diff', '--name-only', 'main', ref)).toBe(`part${issue}.js\npart${issue}.test.js`);
    expect(repo.git('rev-list', '--reverse', `main..${ref}`).split('\n')).toEqual(
      pull === post ? [sha] : [sha, expect.any(String)],
    );
    expect(pull).toMatchObject({ draft: false, body: expect.stringMatching(/Proven/) });
    await soon(() => repo.api('GET', `/commits/${repo.git('rev-parse', ref)}/statuses`)).toMatchObject([
      { context: 'ralph-studio/proof', status: 'success' },
    ]);
    await soon(() => issues.comments(issue)).toEqual([expect.stringContaining(pull.html_url)]);
    await soon(() => issues.state(issue)).toBe('in review');
  }

  await soon(async () => (await pullOf('Post')).mergeable).toBe(true);
  await repo.api('POST', `/pulls/${post.number}/merge`, { Do: 'merge' });
  await soon(async () =>
    (await repo.api('GET', '/issues?state=closed&type=issues')).map(({ number }) => number),
  ).toEqual([3]);
  expect([(await pulls()).length, runFolders(world).length]).toEqual([3, 1]);
  expect([world.git('rev-parse', 'HEAD'), world.git('status', '--porcelain', '--ignored')]).toEqual([before, '']);
}, 300_000);
