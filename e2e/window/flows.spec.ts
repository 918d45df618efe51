import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { NPM_SUM, type World } from '../support/world';
import { expect, expectPresentable, test } from './fixtures';
import { button, chooseCommandAgent, openTab, region, runStatus } from './steps';

const SPEC = `# Search that ignores accents

People find **Café** by typing \`cafe\`. See [the standard](https://example.invalid/unicode).

| Typed | Finds |
|---|---|
| cafe | Café, CAFE |

## Out of scope

- Sorting by locale
- [ ] Spelling mistakes

<img src="x" onerror="document.title = 'ran'"> ![A chart](https://example.invalid/chart.png) [Run me](javascript:alert(1))
`;
const planned = (title: string, needs: number[]) => ({
  title,
  needs,
  paths: ['search.js'],
  code: '```js\nconst fold = (text) => text.normalize("NFD");\n```',
  test_command: 'npm test',
  commit_message: title,
});
const REVIEW = {
  findings: [{ severity: 'Minor', title: 'A long name', text: '`foldAccents` could be `fold`.' }],
  strengths: ['Each step has its test'],
};
const DESIGN_RESULTS = {
  context: { summary: 'Search compares lower-cased titles.' },
  clarify: {},
  scope: { in_scope: ['Titles'], out_of_scope: ['Sorting'] },
  alternatives: {
    options: [
      {
        title: 'Fold while searching',
        text: 'Strip accents from both sides.',
        tradeoffs: 'Simple, but slow on long lists.',
      },
      {
        title: 'Keep a folded index',
        text: 'Store a folded copy of each title.',
        tradeoffs: 'Fast, but has to be rebuilt.',
      },
    ],
  },
  design: { document: 'A first draft' },
  document: { document: 'A second draft' },
  'spec-review': { document: SPEC, ...REVIEW },
  structure: { files: ['search.js'] },
  plan: { items: [planned('Fold accents', []), planned('Use the index', [1])] },
  review: REVIEW,
};

/** An agent that runs `script`, then answers each stage with its result. It does any other stage by writing a file. */
function agentWith(world: World, results: Record<string, object>, script: string) {
  for (const [stage, result] of Object.entries(results)) {
    world.write({ [`${stage}.json`]: JSON.stringify({ status: 'done', ...result }) }, world.notes);
  }
  return world.agent(`echo "Working on $RALPH_STAGE of $RALPH_ITEM"
${script}
if [ -e "$NOTES/$RALPH_STAGE.json" ]; then cp "$NOTES/$RALPH_STAGE.json" "$RALPH_RESULT"; else touch "$RALPH_ITEM.txt"; finish; fi`);
}

const card = (page: Page, name: string) => page.getByRole('article', { name, exact: true });
const tab = (page: Page, name: string) => page.getByRole('tab', { name });
const inside = (scope: ReturnType<Page['locator']>, name: string) => scope.getByRole('button', { name, exact: true });

test('an idea goes through a question, a choice and an approval, and its plan is run', { tag: '@full' }, async ({
  makeWorld,
  start,
}) => {
  test.slow();
  const world = makeWorld({ 'package.json': JSON.stringify({ scripts: { test: 'true' } }) });
  const agent = agentWith(
    world,
    DESIGN_RESULTS,
    `if [ "$RALPH_STAGE" = clarify ] && mkdir "$NOTES/asked"; then report '{"status":"question","question":"Only **titles**?"}'; exit; fi`,
  );
  const first = await start(world, { folder: world.project });
  let { page } = first;
  await chooseCommandAgent(page, agent);

  await page.getByRole('radio', { name: 'A template' }).check();
  await button(page, 'Use design-review').click();
  await page.getByLabel('Name', { exact: true }).fill('accents');
  await button(page, 'Create flow').click();
  await button(page, 'Run all').click();
  await expect(page.getByText('There is nothing to do yet')).toBeVisible();

  const idea = page.getByLabel('What would you like to build or change?');
  await idea.fill('A dark theme');
  await button(page, 'Add').click();
  await button(page, 'Remove IDEA-1').click();
  await expect(button(page, 'Remove IDEA-1')).toBeHidden();
  await idea.fill('Ignore accents in search\nCafé should be found by cafe.');
  await expectPresentable(page);
  await button(page, 'Run all').click();

  await expect(card(page, 'The agent has a question').locator('strong')).toHaveText('titles');
  await page.getByLabel('Your answer').fill('Yes, titles only');
  await button(page, 'Answer').click();
  await expect(button(page, 'Choose')).toBeDisabled();
  expect(world.note('prompt-IDEA-1-1')).toContain('Café should be found by cafe.');
  await expect(card(page, 'A choice for you')).toContainText('Fast, but has to be rebuilt.');
  await expectPresentable(page);
  await button(page, 'Compare side by side').click();
  await page.getByRole('dialog').getByRole('radio', { name: 'Keep a folded index' }).check();
  await expectPresentable(page);
  await inside(page.getByRole('dialog'), 'Choose').click();
  await expect(card(page, 'Ready for your approval')).toBeVisible();
  expect(world.note('prompt-DESIGN-1-1')).toMatch(/Which way should it go[^#]*Keep a folded index/);

  await first.close();
  const second = await start(world, { folder: world.project });
  ({ page } = second);
  await second.resize(1024, 680);
  await openTab(page, 'accents');
  await button(page, 'Answer in the run').click();
  await expect(card(page, 'Ready for your approval')).toContainText('Search that ignores accents');
  await expectPresentable(page);
  await button(page, 'Read at full size').click();
  const sheet = region(page, 'The document');
  await expect(sheet.getByRole('cell', { name: 'Café, CAFE' })).toBeVisible();
  await expect(sheet).toContainText('<img src="x"');
  await expect(sheet.locator('img')).toHaveCount(0);
  await expect(sheet.getByRole('link')).toHaveText(['the standard', 'Image: A chart']);
  await second.electron.evaluate(({ shell }) => {
    shell.openExternal = async (url) => void Object.assign(globalThis, { opened: url });
  });
  await sheet.getByRole('link').first().click();
  await expect
    .poll(() => second.electron.evaluate(() => Reflect.get(globalThis, 'opened')))
    .toBe('https://example.invalid/unicode');
  await expectPresentable(page);
  await inside(page.getByRole('dialog'), 'Approve').click();

  await expect(runStatus(page)).toContainText('Done');
  await expect(region(page, 'Documents')).toContainText('Search that ignores accents');
  await expect(region(page, 'The plan')).toContainText('2 open tasks');
  await expectPresentable(page);
  await button(page, 'New run').click();
  await expect(page.getByRole('listitem', { name: 'Plan' })).toContainText('1 of 1 done');
  await expectPresentable(page);
  await button(page, 'Run as a task graph').click();
  await expect(runStatus(page)).toContainText('Done and verified');
  expect(world.git('ls-files', '*.txt').split('\n')).toHaveLength(2);
});

const STRICT = `name: strict
loops:
  build-loop:
    name: Build
    prompt: prompt.md
    items: wishes.md
    id_prefix: WISH
    input: What is your wish?
    stages:
      - { name: red, check: { run: tests, expect: fail }, fields: { reason: why it fails } }
      - { name: review, findings: true, max_visits: 1, on_limit: ask }
  deliver-loop:
    order: 1
    name: Deliver
    prompt: prompt.md
    items: once
    stages:
      - { name: show, approve: Is it right?, on_fail: feedback, next: end }
      - { name: feedback, produces: build-loop }
`;

test('a flow shows new commands first, and its run shows evidence, findings, a limit and rounds', {
  tag: '@full',
}, async ({ makeWorld, start }) => {
  const world = makeWorld({
    ...NPM_SUM,
    '.ralph-flow/strict/ralphflow.yaml': STRICT,
    '.ralph-flow/strict/prompt.md': 'Do it.\n',
    '.ralph-flow/strict/wishes.md': '## WISH-1: Add numbers\n',
  });
  const blocking = [...REVIEW.findings, { severity: 'Critical', title: 'It subtracts', text: 'See sum.js, line 1.' }];
  const results = {
    red: { reason: 'add() subtracts' },
    review: { ...REVIEW, findings: blocking },
    clean: REVIEW,
    show: {},
    feedback: { items: [{ title: 'Add three numbers' }] },
  };
  const script = `[ "$RALPH_STAGE" = review ] && [ "$RALPH_ITEM-$RALPH_VISIT" != WISH-1-1 ] && RALPH_STAGE=clean`;
  const { page } = await start(world, { folder: world.project });
  await chooseCommandAgent(page, agentWith(world, results, script));
  await openTab(page, 'strict');
  await button(page, 'Run only Build').click();
  await expect(region(page, 'Commands')).toContainText('npm');
  await expectPresentable(page);
  expect(existsSync(join(world.notes, 'turns'))).toBe(false);
  await button(page, 'Allow and run').click();

  await expect(card(page, 'Out of tries')).toContainText('It subtracts');
  await tab(page, 'Tasks').click();
  await region(page, 'Task list').getByRole('button', { name: 'WISH-1' }).click();
  await expect(card(page, 'Stage red')).toContainText('Reason: add() subtracts');
  await expect(region(page, 'The expected failure')).toContainText('add(2, 3) should be 5');
  await expect(card(page, 'Stage review').first()).toContainText(/Critical It subtracts.*Minor A long name.*Strengths/);
  await expectPresentable(page);
  await button(page, 'Allow more tries').click();
  await expect(runStatus(page)).toContainText('Paused');
  expect(world.turns()).not.toContain('round-1');

  world.write({ '.ralph-flow/strict/ralphflow.yaml': STRICT.replace('name: show,', 'name: show, check: echo new,') });
  await button(page, 'Back to my project').click();
  await openTab(page, 'strict');
  await button(page, 'Continue').click();
  await expect(region(page, 'Commands')).toContainText('echo new');
  await button(page, 'Allow and run').click();
  await page.getByLabel('What should change, if anything').fill('It should take three numbers');
  await button(page, 'Send back').click();
  await expect(card(page, 'Ready for your approval')).toContainText('Deliver, round 2');
  await expect(region(page, 'Graph')).toContainText('Round 2');
  await tab(page, 'Tasks').click();
  await expect(region(page, 'Task list').getByRole('heading')).toHaveText(['Build2 of 2', 'Deliver1 of 2']);
  await expectPresentable(page);
});

const CLASSIC = `name: notes
description: Turns stories into tasks, the classic way.
loops:
  story-loop:
    name: Story
    prompt: 00-story-loop/prompt.md
    tracker: 00-story-loop/tracker.md
    data_files: [00-story-loop/stories.md]
    stages: [analyze, prioritize]
    completion: ALL DONE
`;
const LEGACY = '.ralph-flow/legacy';
const STORIES = `${LEGACY}/00-story-loop/stories.md`;

test('templates and flows are cloned, edited, mended, archived, deleted and brought back', async ({
  makeWorld,
  start,
}) => {
  const world = makeWorld({
    [`${LEGACY}/ralphflow.yaml`]: CLASSIC,
    [`${LEGACY}/00-story-loop/prompt.md`]: 'Work through the stories.\n',
    [`${LEGACY}/00-story-loop/tracker.md`]: '# Story tracker\n\n- stage: analyze\n',
    [STORIES]: '# Stories\r\n',
    '.ralph-flow/bent/ralphflow.yaml': CLASSIC.replace('    completion', '    max_agents: [\n    completion'),
    '.ralph-flow/bent/00-story-loop/prompt.md': 'Work.\n',
  });
  const app = await start(world, { folder: world.project });
  const { page } = app;
  await app.resize(1024, 680);

  await test.step('a template is cloned under a name that the rules allow', async () => {
    await openTab(page, 'Templates');
    await button(page, 'Clone research').click();
    const dialog = page.getByRole('dialog');
    for (const [name, why] of [
      ['../mine', 'only letters, digits, hyphens and underscores'],
      ['x'.repeat(51), '1 to 50 characters'],
      ['Code-Review', 'the name of a built-in template'],
    ]) {
      await dialog.getByLabel('Name').fill(name);
      await expect(dialog).toContainText(why);
      await expect(inside(dialog, 'Clone')).toBeDisabled();
    }
    await expectPresentable(page);
    await dialog.getByLabel('Name').fill('my own');
    await expect(dialog).toContainText('It will be called my-own.');
    await dialog.getByLabel('Name').fill('mine');
    await page.keyboard.press('Enter');
    await button(page, 'Delete mine').click();
    await expect(button(page, 'Use mine')).toBeHidden();
    expect(existsSync(join(world.project, '.ralph-flow/.templates/mine'))).toBe(false);
    await button(page, 'Undo').click();
    await expect(button(page, 'Use mine')).toBeVisible();
    await expect(button(page, 'Delete research')).toHaveCount(0);
    await expectPresentable(page);
  });

  await test.step('a broken flow says where, and is mended in place', async () => {
    await openTab(page, 'bent');
    await expect(page.getByRole('alert')).toContainText(/bent\/ralphflow\.yaml.*line \d+/i);
    await expect(button(page, 'Run all')).toBeDisabled();
    await expectPresentable(page);
    await button(page, 'Edit').click();
    await page.getByLabel('Text of ralphflow.yaml').fill(CLASSIC);
    await button(page, 'Save').click();
    await expect(button(page, 'Run all')).toBeEnabled();
  });

  await test.step('files are live, and an outside change takes nothing that was typed', async () => {
    await openTab(page, 'legacy');
    await page.getByLabel('Model').fill('opus');
    await page.keyboard.press('Enter');
    await expect.poll(() => world.read(`${LEGACY}/ralphflow.yaml`)).toContain('model: opus');
    await tab(page, 'Files').click();
    const tracker = region(page, '00-story-loop/tracker.md');
    await expect(tracker).toContainText('stage: analyze');
    world.write({ [`${LEGACY}/00-story-loop/tracker.md`]: '# Story tracker\n\n- [x] STORY-1: Search\n' });
    await expect(tracker.getByRole('img', { name: 'Ticked', exact: true })).toBeVisible();
    await expectPresentable(page);

    await button(page, 'stories.md').click();
    await button(page, 'Edit').click();
    const box = page.getByLabel('Text of 00-story-loop/stories.md');
    await box.fill('# Stories\n\n## STORY-1: Mine\n');
    world.write({ [STORIES]: '# Stories\r\n\r\n## STORY-1: Theirs\r\n' });
    await expect(page.getByText('This file changed while you were editing')).toBeVisible();
    await expect(box).toHaveValue('# Stories\n\n## STORY-1: Mine\n');
    await expectPresentable(page);
    await button(page, 'Overwrite with mine').click();
    await expect.poll(() => world.read(STORIES)).toBe('# Stories\r\n\r\n## STORY-1: Mine\r\n');
  });

  await test.step('it is archived, deleted and restored', async () => {
    await button(page, 'Archive').click();
    await inside(page.getByRole('alertdialog'), 'Archive').click();
    await expect(page.getByLabel('Archive of')).toContainText('1 story');
    await page.locator('.flow-archives').getByRole('button', { name: 'Show in folder' }).click();
    await expect.poll(app.desktop.givenFiles).toEqual([expect.stringMatching(/^shown .*\/\.archives\/.*\.\w+$/)]);
    await button(page, 'stories.md').click();
    await expect(region(page, '00-story-loop/stories.md')).toContainText('STORY-1: Mine');
    expect(world.read(STORIES)).not.toContain('Mine');
    await expectPresentable(page);

    await button(page, 'Delete').click();
    await expect(button(page, 'Restore legacy')).toBeVisible();
    await expect(region(page, 'Your flows').getByRole('button')).toHaveText([/^bent/]);
    await expectPresentable(page);
    await button(page, 'Undo').click();
    await expect(page.getByLabel('Model')).toHaveValue('opus');
  });

  await test.step('a busy port is reported, and what agents post to a free one is shown', async () => {
    const squatter = createServer().listen(0, '127.0.0.1').unref();
    await once(squatter, 'listening');
    const { port } = squatter.address() as AddressInfo;
    await openTab(page, 'Settings');
    await page.getByLabel('Port', { exact: true }).fill(String(port));
    await page.getByLabel('Serve the REST API').check();
    await expect(region(page, 'REST API').getByRole('alert')).toContainText(String(port));
    await expectPresentable(page);
    await page.getByLabel('Port', { exact: true }).fill('0');
    await page.keyboard.press('Enter');
    const url = await region(page, 'REST API').getByText('http://').innerText();
    squatter.close();

    const post = (route: string, body: object) =>
      fetch(`${url}/api/${route}?app=legacy&loop=story-loop`, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify(body),
      });
    await post('decision', {
      item: 'STORY-1',
      agent: 'agent-1',
      decision: 'Use <b>SQLite</b>',
      reasoning: 'No server',
    });
    await post('notification', { message: 'Waiting for your input' });
    await openTab(page, 'From agents');
    await expect(card(page, 'Decision')).toContainText('Use <b>SQLite</b>');
    await expect(card(page, 'Notification')).toContainText('Waiting for your input');
    await expectPresentable(page);
    await inside(card(page, 'Decision'), 'Dismiss').click();
    await expect(card(page, 'Decision')).toBeHidden();
  });

  await test.step('a classic loop runs until its tracker says so', async () => {
    await chooseCommandAgent(page, world.agent(`echo 'ALL DONE' >> ${LEGACY}/00-story-loop/tracker.md`));
    await openTab(page, 'legacy');
    await button(page, 'Run all').click();
    await expect(runStatus(page)).toContainText('Done');
    await tab(page, 'Posts').click();
    await expect(card(page, 'Notification')).toBeVisible();
    await expectPresentable(page);
  });
});
