// What enters a task's commit, what is left out, and what the project's hooks have to say.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { run, runFolders } from '../support/cli';
import { isFull, sampled } from '../support/sweep';
import { BROKEN_SUM } from '../support/world';
import { loop, shown } from './delivery';
import { MEND_SUM, makeWorld, subjects, tasksRun, taskWorld } from './fixtures';

const inAnyRef = (world) => world.git('log', '--all', '--name-only', '--format=');
const kept = (world, path) => readFileSync(join(runFolders(world)[0], 'left-out/task-loop/task', path), 'utf8');
const says = (result) => `report '${JSON.stringify({ status: 'done', ...result })}'; exit`;

test('secrets, environments, caches and what a check wrote enter no commit, and nobody is asked about them', async () => {
  const world = makeWorld({ ...BROKEN_SUM, '.gitignore': 'dist/\n*.db\n' });
  world.write({ 'mine/.env': 'MINE=1\n' });
  const script = `mkdir -p .venv env2/lib coverage dist src/coverage node_modules/x; [ $RALPH_VISIT = 2 ] && ${MEND_SUM}
    touch .venv/x env2/pyvenv.cfg env2/lib/x coverage/lcov.info dist/app.js node_modules/x/i.js src/coverage/report.js .env.example
    echo A=1 > .env; echo key > id_rsa; echo '-----BEGIN PRIVATE KEY-----' > deploy; echo one > test.db; git add -Af; git commit -qm All`;
  const check =
    'echo check > report.txt; echo check >> README.md; echo two >> test.db; test -e mine/.env && node test.js';
  const { code, stdout } = await run(world, loop(world, script, '--verify-command', check));
  expect([code, shown(world)]).toEqual([0, '.env.example\nsrc/coverage/report.js\nsum.js']);
  expect(inAnyRef(world)).not.toMatch(/\.env$|id_rsa|venv|report\.txt/m);
  expect(stdout).toMatch(/Left out, because it looks like a secret: \.env\n.*deploy\n.*id_rsa/);
  expect(kept(world, '.env')).toBe('A=1\n');
});

test.each(
  sampled([
    ['put in the folder', '1', 'sum.js', 'agent\n'],
    ['left out', '2', 'sum.js', undefined],
    ['committed', '3', 'local/settings.json\nsum.js', 'agent\n'],
  ]),
)('a new ignored file is kept, named and asked about, and then %s', async (_, choice, committed, inFolder) => {
  const world = makeWorld({ ...BROKEN_SUM, '.gitignore': 'local/\n' });
  expect(await run(world, loop(world, `${MEND_SUM}; mkdir local; echo agent > local/settings.json`))).toMatchObject({
    code: 3,
    stdout: expect.stringContaining('local/settings.json (the project is set to ignore it)'),
  });
  expect((await run(world, ['resume', '--choose', choice])).code).toBe(0);
  const file = join(world.project, 'local/settings.json');
  expect([shown(world), existsSync(file) ? readFileSync(file, 'utf8') : undefined]).toEqual([committed, inFolder]);
  expect([kept(world, 'local/settings.json'), world.turns().length]).toEqual(['agent\n', 1]);
});

test("a change to the private copy of an ignored file is asked about, and the person's version is not lost", async () => {
  const world = makeWorld({ ...BROKEN_SUM, '.gitignore': '.env\n' });
  world.write({ 'apps/web/.env': 'A=1\n' });
  expect((await run(world, loop(world, `${MEND_SUM}; echo B=2 >> apps/web/.env`))).code).toBe(3);
  expect(world.read('apps/web/.env')).toBe('A=1\n');
  expect((await run(world, ['resume', '--answer', 'yes'])).code).toBe(0);
  expect([world.read('apps/web/.env'), world.read('apps/web/.env.mine')]).toEqual(['A=1\nB=2\n', 'A=1\n']);
});

test('a large file is asked about, and enters no ref meanwhile', async () => {
  const world = makeWorld(BROKEN_SUM);
  expect(await run(world, loop(world, `${MEND_SUM}; truncate -s 12M dump.sql`))).toMatchObject({
    code: 3,
    stdout: expect.stringContaining('dump.sql (it is larger than 10 MB)'),
  });
  expect((await run(world, ['resume', '--refuse'])).code).toBe(0);
  expect([inAnyRef(world).includes('dump'), shown(world)]).toEqual([false, 'sum.js']);
});

test.runIf(isFull)("a scaffolder's nested repository is committed as files, and a clone is asked about", async () => {
  const world = makeWorld(BROKEN_SUM);
  const scaffold =
    'git init -q app; touch app/index.js; git -C app add -A; git -C app -c user.name=A -c user.email=a@b commit -qm Init';
  expect(await run(world, loop(world, `${MEND_SUM}; ${scaffold}; git clone -q app cloned`))).toMatchObject({
    code: 3,
    stdout: expect.stringContaining('cloned/ (it belongs to another project)'),
  });
  expect((await run(world, ['resume', '--refuse'])).code).toBe(0);
  expect(shown(world)).toBe('app/index.js\nsum.js');
});

function withSubmodule() {
  const [world, library] = [makeWorld(BROKEN_SUM), makeWorld({ 'lib.js': 'one\n' })];
  world.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', library.project, 'the lib');
  world.git('commit', '-qm', 'Add the library');
  world.git('config', 'submodule.recurse', 'true');
  return world;
}

test('a submodule is there, also with submodule.recurse', async () => {
  const world = withSubmodule();
  expect((await run(world, loop(world, MEND_SUM, '--verify-command', 'grep one "the lib/lib.js"'))).code).toBe(0);
  expect([shown(world), world.git('status', '--porcelain')]).toEqual(['sum.js', '']);
});

test.each(
  sampled([
    ['an edit', ':'],
    ['a commit', 'git -c user.name=A -c user.email=a@b commit -qam Two'],
  ]),
)('%s in a submodule is kept and asked about, and is gone for the next run', async (_, commit) => {
  const world = withSubmodule();
  expect(await run(world, loop(world, `${MEND_SUM}; cd "the lib"; echo two > lib.js; ${commit}`))).toMatchObject({
    code: 3,
    stdout: expect.stringContaining('the lib/lib.js (it belongs to another project)'),
  });
  expect((await run(world, ['resume', '--choose', '2'])).code).toBe(0);
  expect([shown(world), world.read('the lib/lib.js'), kept(world, 'the lib/lib.js')]).toEqual([
    'sum.js',
    'one\n',
    'two\n',
  ]);
  expect((await run(world, loop(world, 'touch x', '--verify-command', 'grep one "the lib/lib.js"'))).code).toBe(0);
});

test.each(
  sampled([
    ['stages it', 'sed -i "s/  */ /g" sum.js; git add sum.js'],
    ['leaves it unstaged', 'sed -i "s/  */ /g" sum.js'],
    ['refuses once it has', 'grep -q "  " sum.js || exit 0; sed -i "s/  */ /g" sum.js; exit 1'],
  ]),
)('what a hook formats is committed and checked, if it %s', async (_, hook) => {
  const world = makeWorld(BROKEN_SUM);
  world.write({ '.git/hooks/pre-commit': `#!/bin/sh\ntouch hook-cache; ${hook}\n`, 'README.md': 'mine\n' });
  const script = "echo 'exports.add = (a, b) =>   a + b;' > sum.js";
  expect((await run(world, loop(world, script, '--verify-command', 'cp sum.js "$NOTES/checked"'))).code).toBe(0);
  const formatted = 'exports.add = (a, b) => a + b;\n';
  expect([world.read('sum.js'), world.note('checked'), world.turns().length]).toEqual([formatted, formatted, 1]);
  expect([shown(world), world.git('status', '--porcelain')]).toEqual(['sum.js', ' M README.md']);
});

test("Husky's hooks run, on a branch of the person's name with only the task staged, and post-checkout does not", async () => {
  const world = makeWorld({
    ...BROKEN_SUM,
    '.husky/pre-commit': 'git branch --show-current > "$NOTES/hook"; git diff --cached --name-only >> "$NOTES/hook"\n',
  });
  world.git('switch', '-qc', 'JIRA-7');
  world.git('config', 'core.hooksPath', '.husky/_');
  world.write({
    '.husky/_/.gitignore': '*\n',
    '.husky/_/pre-commit': '#!/bin/sh\nsh -e .husky/pre-commit\n',
    '.husky/_/post-checkout': '#!/bin/sh\nexit 1\n',
    '.ralph/config.yaml': 'copyFiles: []\n',
  });
  expect((await run(world, loop(world))).code).toBe(0);
  expect(world.note('hook')).toBe('JIRA-7\nsum.js\n');
});

test.runIf(isFull)('a hook that hangs is ended at the time limit, and the work is kept', async () => {
  const world = makeWorld(BROKEN_SUM);
  world.write({ '.git/hooks/pre-commit': '#!/bin/sh\n[ -e "$NOTES/go" ] || sleep 600\n' });
  expect(await run(world, loop(world, MEND_SUM, '--verify-command', 'true', '--idle-timeout', '2s'))).toMatchObject({
    code: 3,
    stdout: expect.stringContaining('A git hook of this project was silent for 2s'),
  });
  world.write({ go: '' }, world.notes);
  expect([(await run(world, ['resume', '--idle-timeout', '1m'])).code, shown(world), world.turns().length]).toEqual([
    0,
    'sum.js',
    1,
  ]);
});

test.runIf(isFull)(
  'a message that a hook refuses is put in the usual form and then, if need be, asked of the agent',
  async () => {
    const world = makeWorld(BROKEN_SUM);
    const hook = (pattern) =>
      `#!/bin/sh\ngrep -q '.\\{101\\}' "$1" && exit 1\nhead -1 "$1" | grep -qE '${pattern}' || { echo 'Wanted: ${pattern}'; exit 1; }\nprintf '\\nHooked: yes' >> "$1"\n`;
    world.write({ '.git/hooks/commit-msg': hook('^(fix|chore): ') });
    expect((await run(world, loop(world, `${MEND_SUM}; ${says({ summary: 'A long story. '.repeat(20) })}`))).code).toBe(
      0,
    );
    expect([world.git('log', '-1', '--format=%B'), world.turns().length]).toEqual([
      expect.stringMatching(/^chore: fix add\n\nA long.*Hooked: yes$/s),
      1,
    ]);

    world.write({ '.git/hooks/commit-msg': hook('^ABC-1 ') });
    const script = `touch new; grep -q Wanted "$NOTES/prompt-task-$RALPH_VISIT" && { ${says({ commit_message: 'ABC-1 Add a file' })}; }`;
    expect((await run(world, loop(world, script))).code).toBe(0);
    expect(subjects(world)[0]).toBe('ABC-1 Add a file');
  },
);

test('the message describes the whole task, whatever the last try says', async () => {
  const world = makeWorld(BROKEN_SUM);
  const script = `case $RALPH_VISIT in
    1) ${MEND_SUM}; ${says({ summary: 'add() adds now', commit_message: 'Make add() add' })};;
    2) touch helper.js; ${says({ summary: 'Added the helper', commit_message: 'Fix a typo' })};;
    *) ${says({ summary: 'Nothing more to change', commit_message: 'No change' })};;
    esac`;
  const { stdout } = await run(world, loop(world, script, '--verify-command', '[ $RALPH_VISIT = 3 ]', '--json'));
  expect(world.git('log', '-1', '--format=%B')).toBe(
    'Make add() add\n\nadd() adds now\n\nAdded the helper\n\nRalph-Proof: checked, 2 not run',
  );
  expect(JSON.parse(stdout).tasks[0].reflection).not.toContain('Nothing more');
});

test('an ignored file that is put in the folder is there for the tasks that need it', async () => {
  const world = taskWorld(['01', '02'], { arrows: '1 -> 2', files: { '.gitignore': 'local.json\n' } });
  const agent = world.agent('[ $RALPH_ITEM = 01 ] && echo one > local.json || cp local.json copy.json; finish');
  expect((await run(world, tasksRun(agent))).code).toBe(3);
  expect((await run(world, ['resume', '--choose', '1'])).code).toBe(0);
  expect([world.read('local.json'), world.read('copy.json')]).toEqual(['one\n', 'one\n']);
});
