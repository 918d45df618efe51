import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { introduceClaude } from '../support/classic';
import { journalOf } from '../support/cli';
import { bash, claimDone, startModel, write } from '../support/model';
import { NPM_SUM } from '../support/world';
import { expect, expectPresentable, test } from './fixtures';
import { button, chooseCommandAgent, FIX_SUM, region, runStatus, runTask, screenOf } from './steps';

test('the person sends Claude Code a note, takes its conversation over and hands it back, and the checks decide', async ({
  makeWorld,
  start,
}) => {
  const hang = `require('node:fs').writeFileSync(process.env.NOTES + '/hung', ''); setInterval(() => {}, 1000);`;
  const world = makeWorld({
    ...NPM_SUM,
    'test.js': `if (process.argv[2]) { ${hang} } else ${NPM_SUM['test.js']}`,
  });
  introduceClaude(world);
  let isTakenOver = false;
  const model = await startModel((turn) => {
    if (isTakenOver)
      return Array(3).fill({ say: turn.prompt.includes('Use a plus') ? 'A plus it is.' : 'I was waiting for a test.' });
    if (!turn.prompt.includes('Use a plus')) return [{ ...bash('npm test -- hang'), say: 'First I run the tests.' }];
    const operator = turn.prompt.includes('Tests failed') ? '+' : '*';
    return [
      write('new.js', `// ${operator}`),
      bash(`echo 'exports.add = (a, b) => a ${operator} b;' > sum.js`),
      claimDone(turn, 'Mended'),
    ];
  });
  world.env.ANTHROPIC_BASE_URL = model.url;
  try {
    const { page } = await start(world, { folder: world.project });
    await runTask(page);
    await expect(screenOf(page)).toContainText('npm test -- hang');
    await button(page, 'Send a note').click();
    await expect(page.getByLabel('Your note')).toBeFocused();
    await page.getByLabel('Your note').fill('Mind the $(style) guide');
    await expectPresentable(page);
    await button(page, 'Send').click();

    await expect.poll(() => existsSync(join(world.notes, 'hung'))).toBe(true);
    isTakenOver = true;
    await button(page, 'Take over').click();
    // Its trust in the project does not reach the copy that it works in.
    await expect(screenOf(page)).toContainText(join(world.data, 'projects'));
    await button(page, 'Go to its terminal').click();
    await page.keyboard.press('ArrowDown');
    await expect(screenOf(page)).toContainText('❯ Yes, I trust');
    await page.keyboard.press('Enter');
    await expect(screenOf(page)).toContainText('I was waiting for a test.');
    // Claude Code shows the stopped command with its output or as interrupted, by which of the two ended first.
    await expect(screenOf(page)).toContainText(/node test\.js hang|Bash\(npm test -- hang\)\W+Interrupted/);
    await button(page, 'Go to its terminal').click();
    await page.keyboard.type('Use a plus');
    await expect(screenOf(page)).toContainText('Use a plus');
    await page.keyboard.press('Enter');
    await expect(screenOf(page)).toContainText('A plus it is.');
    await expect(region(page, 'Needs you')).toBeVisible();

    isTakenOver = false;
    await button(page, 'Hand back').click();
    await expect(runStatus(page)).toContainText('Done and verified', { timeout: 60_000 });
    expect(JSON.stringify(model.requests.at(-1))).toContain('Mind the $(style) guide');
    const events = journalOf(world);
    expect(new Set(events.flatMap((event) => event.conversation ?? [])).size).toBe(1);
    // The baseline comes first.
    expect(events.filter((event) => event.type === 'check-ended').map((event) => event.exitCode)).toEqual([1, 1, 0]);
  } finally {
    await model.stop();
  }
});

test('a run is branched before its second try, with another prompt, and the original and the folder stay as they are', async ({
  makeWorld,
  start,
}) => {
  const world = makeWorld(NPM_SUM);
  world.write({ 'mine.txt': 'uncommitted' });
  const agent = world.agent(`if [ $RALPH_VISIT = 1 ]; then echo first > first.txt
elif grep -q 'in French' "$NOTES/prompt-task-2"; then ${FIX_SUM}; cat first.txt mine.txt > voila.txt
else ${FIX_SUM}; rm first.txt; fi; finish`);
  const { page } = await start(world, { folder: world.project });
  await chooseCommandAgent(page, agent);
  await runTask(page);
  await expect(runStatus(page)).toContainText('Done and verified');
  const before = [world.git('rev-parse', 'HEAD'), world.git('status', '--short'), journalOf(world)];

  await button(page, 'Branch from here').click();
  const prompt = page.getByLabel('Prompt for this try');
  await expect(prompt).toHaveValue(/add\(2, 3\) should be 5/);
  await expect(prompt).toBeFocused();
  await expectPresentable(page);
  await prompt.fill('Mend it in French');
  await button(page, 'Start the new run').click();
  await expect(region(page, 'Kept apart')).toContainText(/kept apart until you add it.*Add to my project/);
  await expect(region(page, 'Kept apart').getByTitle(/^On the branch ralph\//)).toBeVisible();
  await expect(region(page, 'What landed')).toContainText('1 change kept apart');
  await expect(runStatus(page)).toContainText('Done and verified');

  const branch = world.git('branch', '--list', 'ralph/*', '--format=%(refname:short)');
  expect(world.git('show', `${branch}:voila.txt`)).toBe('first\nuncommitted');
  expect(world.git('show', '--name-only', '--format=', branch).split('\n')).toEqual([
    'first.txt',
    'sum.js',
    'voila.txt',
  ]);
  expect([world.git('rev-parse', 'HEAD'), world.git('status', '--short'), journalOf(world, 0)]).toEqual(before);
  expect(world.git('worktree', 'list').split('\n')).toHaveLength(1);

  await expect(region(page, 'Kept apart')).toContainText('Your project has another result of “Make add() add”');
  await expectPresentable(page);
  await button(page, 'Add to my project').click();
  await expect(region(page, 'What landed')).toContainText('1 change in your project');
  expect(world.read('voila.txt')).toBe('first\nuncommitted');
});
