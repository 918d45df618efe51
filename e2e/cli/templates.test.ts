import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { journalOf, run } from '../support/cli';
import { isFull, sampled } from '../support/sweep';
import { sideBranches, worktrees } from './fixtures';
import { pipeline, SHELL_PROJECT, says } from './pipeline';

const documentIn = ({ world, file }, loop: string, ending: string) => {
  const names = readdirSync(join(world.project, '.ralph-flow/mine', loop, 'documents'));
  return file(`${loop}/documents/${names.find((name) => name.endsWith(ending))}`);
};
const finding = (severity: string, title: string) => ({ severity, title, text: `About ${title}` });
const review = (...findings: object[]) => says({ findings, strengths: ['Clear names'] });

describe('code-implementation', () => {
  const script = {
    'story/analyze': `touch stray; ${says({ acceptance: ['It greets'] })}`,
    'story/prioritize/1/STORY-1': says({
      items: [
        {
          title: 'Words',
          text: '## Not a task\n- [ ] nor this\n\n**Depends on:** TASK-9',
          done_when: 'There are words',
        },
        { title: 'Page', text: 'Show them', needs: [1], done_when: 'They show' },
        { title: 'Icon', done_when: 'It is there' },
      ],
    }),
    'story/prioritize': says({ items: [{ title: 'Louder', done_when: 'It shouts' }] }),
    'tasks/development/1/TASK-2': 'test -e TASK-1.txt && touch TASK-2.txt',
    'tasks/development': 'touch $RALPH_ITEM.txt',
    'delivery/review': says({ document: '# It greets now' }),
    'delivery/feedback': says({ items: [{ title: 'Greet louder', text: 'In capitals' }] }),
  };

  test('stories become tasks, and feedback becomes a story for another round', async () => {
    const flow = await pipeline(
      'code-implementation',
      { '00-story-loop/stories.md': '## STORY-1: Greet\n\nSay hello\n' },
      script,
    );
    const first = await flow.start();
    expect(first.code, first.output).toBe(3);
    expect(first.output).toContain('# It greets now');
    expect(flow.landed()).toEqual(['TASK-1.txt', 'TASK-2.txt', 'TASK-3.txt']);
    expect(flow.prompt('tasks/development/1/TASK-1')).toMatch(/nor this[\s\S]*Say hello[\s\S]*It greets/);
    expect(journalOf(flow.world).findLast(({ item }) => item).type).toBe('shelved');

    expect((await flow.resume('--refuse', '--answer', 'Too quiet')).code).toBe(3);
    expect(flow.prompt('delivery/feedback/1/round-1')).toContain('Too quiet');
    expect(flow.file('00-story-loop/stories.md')).toContain('STORY-2: Greet louder');
    expect(flow.landed()).toContain('TASK-4.txt');

    const last = await flow.resume('--answer', 'yes');
    expect(last.output).toContain('Done and verified');
    expect(flow.places('delivery')).toEqual([
      'delivery/review/1/round-1',
      'delivery/feedback/1/round-1',
      'delivery/review/1/round-2',
    ]);
    expect(flow.file('01-tasks-loop/tracker.md')).toContain('completed_tasks: [TASK-1, TASK-2, TASK-3, TASK-4]');
    expect([worktrees(flow.world), sideBranches(flow.world)]).toEqual([0, []]);

    const launches = flow.places().length;
    expect((await flow.start()).output).toContain('nothing to do');
    expect(flow.places()).toHaveLength(launches);
  });

  test.runIf(isFull)('one loop runs alone, and the next takes over from it', async () => {
    const flow = await pipeline('code-implementation', { '00-story-loop/stories.md': '## STORY-1: Greet\n' }, script);
    const alone = (loop: string) => run(flow.world, ['run', loop, '-f', 'mine', '--agent-command', flow.agent]);
    expect((await alone('tasks')).code).toBe(2);
    expect((await alone('story')).code).toBe(0);
    expect(flow.places()).toEqual(['story/analyze/1/STORY-1', 'story/prioritize/1/STORY-1']);
    expect((await alone('Tasks')).code).toBe(0);
    expect(flow.landed()).toHaveLength(3);
    expect(flow.places('delivery')).toEqual([]);
  });
});

describe('research', () => {
  test('ends in a document, with neither tests nor a repository', async () => {
    const flow = await pipeline(
      'research',
      { '00-discovery-loop/questions.md': '- [ ] Why is the sky blue?\n' },
      {
        'discovery/identify': says({ items: [{ title: 'Scattering' }, { title: 'Eyes' }] }),
        'research/investigate': says({ evidence: ['A fact, from a book'] }),
        'research/analyze': `echo "All about $RALPH_ITEM" > "$(dirname "$RALPH_RESULT")/document.md"`,
        'story/synthesize': says({ answer: 'Short waves scatter' }),
        'story/structure': says({ document: 'An outline' }),
        'document/draft': says({ document: 'A draft' }),
        'document/review': says({ document: '# Why the sky is blue' }),
      },
      { project: {}, git: false },
    );
    const { code, output } = await flow.start();
    expect(code, output).toBe(0);
    expect(flow.prompt('document/review/1/round-1')).toMatch(
      /sky blue[\s\S]*All about TOPIC-1[\s\S]*All about TOPIC-2[\s\S]*An outline[\s\S]*A draft/,
    );
    expect(documentIn(flow, '03-document-loop', 'report.md')).toBe('# Why the sky is blue\n');
  });
});

describe('tdd-implementation', () => {
  const TEST = `echo 'grep -qs hello greeting || { echo "no greeting yet"; exit 1; }' > tests/new.sh`;
  const red = says({ expected_failure: 'no greeting yet' });
  const tdd = (script: Record<string, string>) =>
    pipeline(
      'tdd-implementation',
      { '00-spec-loop/requirements.md': '## REQ-1: Greet\n' },
      {
        ...script,
        'spec/specify': says({ document: 'It says hello' }),
        'spec/decompose': says({ items: [{ title: 'Greets', acceptance: 'hello' }] }),
        'tdd/red': `${TEST}; ${red}`,
        'tdd/green': 'echo hello > greeting',
        'verify/report': says({ document: 'All proven' }),
      },
    );

  test.runIf(isFull)(
    'red has to fail for its stated reason, green and refactor have to pass with that test',
    async () => {
      const flow = await tdd({
        'tdd/red/1': red,
        'tdd/red/2': `echo true > tests/new.sh; ${red}`,
        'tdd/red/3': `echo 'a-slip' > tests/new.sh; ${red}`,
        'tdd/green/1': 'echo true > tests/new.sh',
        'tdd/green/2': 'git rm -qf tests/new.sh || rm tests/new.sh; git commit -qam gone',
        'tdd/green/3': 'echo goodbye > greeting',
        'tdd/refactor/1': 'echo broken > greeting',
        'tdd/refactor/2': 'echo hello there > greeting',
      });
      const { code, output } = await flow.start();
      expect(code, output).toBe(0);
      expect(flow.prompt('tdd/red/2/TEST-1')).toContain('It changed no file');
      expect(flow.prompt('tdd/red/3/TEST-1')).toContain('had to run and fail, and did not');
      expect(flow.prompt('tdd/red/4/TEST-1')).toContain('does not show "no greeting yet"');
      for (const visit of [2, 3]) expect(flow.prompt(`tdd/green/${visit}/TEST-1`)).toContain('that was undone');
      expect(flow.prompt('tdd/green/4/TEST-1')).toContain('Tests failed');
      expect(flow.prompt('tdd/refactor/2/TEST-1')).toContain('Tests failed');
      expect(flow.world.read('tests/new.sh')).toContain('grep -qs hello');
      expect(flow.world.read('greeting')).toBe('hello there\n');
      expect(documentIn(flow, '01-tdd-loop', 'notes.md')).toMatch(/failed, as it had to[\s\S]*no greeting yet/);
      expect(output).toContain('Done and verified');
    },
  );

  test.runIf(isFull)('verify runs the checks afresh, whatever the agent says', async () => {
    const flow = await tdd({ 'verify/verify': 'echo broken $RALPH_VISIT > greeting' });
    const { code, output } = await flow.start();
    expect(code).toBe(1);
    expect(output).toContain('Tests failed after 4 tries');
    expect(flow.places('verify/report')).toEqual([]);
    expect(flow.world.read('greeting')).toBe('hello\n');
  });
});

describe('systematic-debugging', () => {
  const debugging = (script: Record<string, string>) =>
    pipeline(
      'systematic-debugging',
      { '00-investigate-loop/bugs.md': '## BUG-1: It is slow\n' },
      {
        ...script,
        'investigate/reproduce': `touch early-fix; git add early-fix; git commit -qm 'Fix it'; ${says({ reproduction: 'Run it' })}`,
        'investigate/evidence': says({ document: 'It loops' }),
        'hypothesize/hypothesize': says({ hypothesis: 'The cache', experiment: 'Switch it off' }),
        'hypothesize/test': `touch experiment; ${says({ root_cause: 'cache.js:3', proof: 'Off and on' })}`,
        'fix/fix': 'touch fix',
        'fix/harden': 'touch guard',
      },
    );

  test.runIf(isFull)(
    'the third failed hypothesis goes to the person, experiments do not land, and harden follows the fix',
    async () => {
      const flow = await debugging({
        'hypothesize/test/[123]': `touch experiment; ${says({ status: 'fail', findings: 'Still slow' })}`,
      });
      const asked = await flow.start();
      expect(asked.code, asked.output).toBe(3);
      expect(asked.output).toContain('Still slow');
      expect(flow.places('hypothesize/hypothesize')).toHaveLength(3);
      expect([flow.places('fix'), flow.landed()]).toEqual([[], []]);

      const { code, output } = await flow.resume('--answer', 'Look at the cache');
      expect(code, output).toBe(0);
      expect(flow.prompt('hypothesize/hypothesize/4/CASE-1')).toContain('Look at the cache');
      expect(flow.prompt('fix/fix/1/FIX-1')).toContain('cache.js:3');
      expect(flow.places('fix')).toEqual(['fix/fix/1/FIX-1', 'fix/verify/1/FIX-1', 'fix/harden/1/FIX-1']);
      expect(flow.landed()).toEqual(['fix', 'guard']);
      expect(flow.world.git('log', '--all', '--format=', '--name-only')).toMatch(/early-fix/);
    },
  );

  test.each(
    sampled([
      [
        'several hypotheses at once',
        'hypothesize/hypothesize/',
        { hypothesis: ['A', 'B'], experiment: 'Both' },
        'hypothesis: give one piece of text',
      ],
      ['no root cause', 'hypothesize/test/', { proof: 'Trust me' }, 'root_cause'],
    ]),
  )('with %s, no fix starts', async (_, place, result, complaint) => {
    const flow = await debugging({ [place]: says(result) });
    const { code, output } = await flow.start();
    expect(code).toBe(1);
    expect(output).toContain(complaint);
    expect([flow.places('fix'), flow.landed()]).toEqual([[], []]);
  });
});

describe('design-review', () => {
  const option = (title: string) => ({ title, text: `Use ${title}`, tradeoffs: `${title} costs` });
  const task = (title: string, needs: number[] = []) => ({
    title,
    needs,
    paths: [`${title}.txt`],
    code: '```sh\n# a comment\necho hi\n```',
    test_command: 'make test',
    commit_message: `Add ${title}`,
  });
  /** The first launch at a place breaks a rule, and later ones keep it. */
  const atFirst = (name: string, wrong: string, right: string) =>
    `if mkdir "$NOTES/${name}" 2>/dev/null; then\n${wrong}else\n${right}fi`;

  test.runIf(isFull)('the person picks and approves, and the plan runs as a task graph', async () => {
    const flow = await pipeline(
      'design-review',
      { '00-explore-loop/ideas.md': '## IDEA-1: Search\n' },
      {
        'explore/clarify': atFirst('asked', says({ status: 'question', question: 'For whom?' }), says({})),
        'explore/scope': says({ in_scope: ['Titles'], out_of_scope: ['Text'] }),
        'design/alternatives': atFirst(
          'one',
          says({ options: [option('Grep')] }),
          says({ options: [option('Grep'), option('Index')] }),
        ),
        'design/d': says({ document: 'Spec with a TODO' }),
        'review/spec-review/1': says({
          document: 'Spec with a TODO',
          findings: [finding('Important', 'A TODO')],
          strengths: ['Short'],
        }),
        'review/spec-review': says({ document: 'The mended spec', findings: [], strengths: ['Short'] }),
        'plan/structure': says({ files: ['a.txt'] }),
        'plan/plan': atFirst(
          'bare',
          says({ items: [{ title: 'Do it all' }] }),
          says({ items: [task('a'), task('b', [1])] }),
        ),
        'plan/review': review(),
        'tasks/work': 'touch $RALPH_ITEM.txt',
      },
    );
    expect((await flow.start()).output).toContain('For whom?');
    const offered = await flow.resume('--answer', 'Readers');
    expect(offered.output).toContain('2. Index');
    expect(flow.prompt('design/alternatives/1/DESIGN-1')).toMatch(/Readers[\s\S]*give 2 to 3/);
    expect((await flow.resume('--answer', 'yes')).code).toBe(2);
    expect((await flow.resume()).code).toBe(3);

    const shown = await flow.resume('--choose', '2');
    expect(flow.prompt('design/design/1/DESIGN-1')).toContain('Use Index');
    expect(shown.code).toBe(3);
    expect(shown.output).toContain('The mended spec');
    expect((await flow.resume('--refuse', '--answer', 'Add authors')).code).toBe(3);
    expect(flow.prompt('review/spec-review/3/SPEC-1')).toContain('Add authors');
    expect(flow.places('plan')).toEqual([]);

    const { code, output } = await flow.resume('--answer', 'yes');
    expect(code, output).toBe(0);
    expect(flow.prompt('plan/plan/1/PLAN-1')).toContain('items 1 paths');
    expect(flow.prompt('plan/review/1/PLAN-1')).toContain('echo hi');
    expect(flow.landed()).toEqual([]);

    const built = await run(flow.world, [
      'tasks',
      'run',
      '.ralph-flow/mine/03-plan-loop/plan.md',
      '--agent-command',
      flow.agent,
    ]);
    expect(built.code, built.output).toBe(0);
    expect(flow.prompt('tasks/work/1/TASK-2')).toMatch(/b\.txt[\s\S]*# a comment\necho hi[\s\S]*make test[\s\S]*Add b/);
    expect(flow.landed()).toEqual(['TASK-1.txt', 'TASK-2.txt']);
  });
});

describe('code-review', () => {
  const changeset = (commits: string) => says({ items: [{ title: 'Login', commits, intent: 'Let people in' }] });
  async function reviewing(script: Record<string, string>) {
    const flow = await pipeline(
      'code-review',
      { '00-collect-loop/requests.md': '## REQUEST-1: The last commit\n' },
      script,
      {
        project: SHELL_PROJECT,
      },
    );
    flow.world.write({ 'login.js': 'as written\n' });
    flow.world.git('add', 'login.js');
    flow.world.git('commit', '-qm', 'Add login');
    return flow;
  }

  test.runIf(isFull)(
    'Critical and Important are fixed and reviewed again, Minor is not, and reviewers change nothing',
    async () => {
      const flow = await reviewing({
        'collect/catalog': changeset('HEAD~1..HEAD'),
        'spec-review/review/1': 'echo meddled > login.js',
        'spec-review/verdict': review(finding('Critical', 'No password')),
        'quality-review/categorize': review(finding('important', 'No test'), finding('Minor', 'A name')),
        'fix/fix': 'echo $RALPH_VISIT > $RALPH_ITEM',
        'fix/re-review/1/FIX-1': review(finding('Critical', 'Still none')),
        'fix/re-review/1/FIX-2': `echo meddled > login.js; git commit -qam Meddle; ${review()}`,
        'fix/re-review': review(finding('Minor', 'A comma')),
      });
      const { code, output } = await flow.start();
      expect(code, output).toBe(0);
      expect([...new Set(flow.places().map((place) => place.split('/')[0]))]).toEqual([
        'collect',
        'spec-review',
        'quality-review',
        'fix',
      ]);
      expect(flow.prompt('spec-review/review/2/CHANGE-1')).toMatch(/login\.js \| 1[\s\S]*that was undone/);
      expect(flow.file('03-fix-loop/findings.md').match(/^## .*FIX-\d: [\w ]+/gm)).toHaveLength(2);
      expect(documentIn(flow, '02-quality-review-loop', 'notes.md')).toMatch(
        /Clear names[\s\S]*Important:\*\* No test[\s\S]*Minor:\*\* A name/,
      );
      expect(flow.prompt('fix/fix/2/FIX-1')).toContain('Still none');
      expect(['FIX-1', 'FIX-2', 'login.js'].map((name) => flow.world.read(name))).toEqual([
        '2\n',
        '1\n',
        'as written\n',
      ]);
    },
  );

  test.each(
    sampled([
      ['an invented changeset', { 'collect/catalog': changeset('abc1234..def5678') }, 'two real commits'],
      [
        'a severity of its own',
        { 'collect/catalog': changeset('HEAD~1..HEAD'), 'spec-review/verdict': review(finding('Meh', 'Odd')) },
        'Critical, Important or Minor',
      ],
      [
        'no strengths',
        { 'collect/catalog': changeset('HEAD~1..HEAD'), 'spec-review/verdict': says({ findings: [] }) },
        'strengths',
      ],
    ]),
  )('%s does not count', async (_, script, complaint) => {
    const flow = await reviewing(script);
    const { code, output } = await flow.start();
    expect(code).toBe(1);
    expect(output).toContain(complaint);
    expect(flow.places('quality')).toEqual([]);
  });
});
