// The kept copies of a project in which agents work.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { journalOf, run, runFolders, start } from '../support/cli';
import { isFull } from '../support/sweep';
import { NPM_SUM } from '../support/world';
import { connect } from './connect';
import { loop, shown } from './delivery';
import { MEND_SUM, makeWorld, noteAppears, tasksRun, taskWorld } from './fixtures';

const setups = (world) =>
  runFolders(world).flatMap((_, at) => journalOf(world, at).filter(({ type }) => type === 'setup-ended')).length;

function withDependency() {
  const manifest = { name: 'sum', scripts: { test: 'node test.js' }, dependencies: { five: 'file:packages/five' } };
  const world = makeWorld({
    ...NPM_SUM,
    '.gitignore': 'node_modules\n',
    'package.json': JSON.stringify(manifest),
    'packages/five/package.json': '{"name":"five","version":"1.0.0"}',
    'packages/five/index.js': 'module.exports = 5;\n',
    'test.js': "require('node:assert').equal(require('./sum').add(2, 3), require('five'));\n",
  });
  world.env.npm_config_offline = 'true';
  world.env.npm_config_audit = 'false';
  world.env.RALPH_STUDIO_HOME = world.data = join(world.dir, "Ralph's data");
  return world;
}

test.runIf(isFull)(
  "set-up is paid once for each lock file, in the agent's copy and in the checks', and again if an agent cleans it away",
  async () => {
    const world = withDependency();
    expect((await run(world, loop(world))).code).toBe(0);
    expect((await run(world, loop(world, 'touch second'))).code).toBe(0);
    expect([setups(world), shown(world)]).toEqual([2, 'second']);

    execFileSync('npm', ['install', '--package-lock-only'], { cwd: world.project, env: world.env });
    expect((await run(world, loop(world, 'touch third'))).code).toBe(0);
    // The lock file is not committed, so only the agent's copy has it.
    expect(setups(world)).toBe(3);
    expect(
      (
        await run(
          world,
          loop(
            world,
            'git clean -fdxq; touch fourth; [ $RALPH_VISIT = 1 ] && report \'{"status":"continue"}\' && exit',
          ),
        )
      ).code,
    ).toBe(0);
    expect([setups(world), shown(world)]).toEqual([4, 'fourth']);
  },
);

test("checks import the worktree through an editable install, and the person's environment is left alone", async () => {
  const world = makeWorld({
    '.gitignore': '.venv\n__pycache__\n',
    'src/shop.py': 'PRICE = 1\n',
    'requirements.txt': '',
  });
  const python = (...args) =>
    execFileSync(args[0], args.slice(1), { cwd: world.project, env: world.env, encoding: 'utf8' }).trim();
  python('python3', '-m', 'venv', '--without-pip', '.venv');
  const packages = python('.venv/bin/python', '-c', 'import site; print(site.getsitepackages()[0])');
  writeFileSync(join(packages, 'shop.pth'), `${world.project}/src\n`);
  const env = { VIRTUAL_ENV: `${world.project}/.venv`, PATH: `${world.project}/.venv/bin:${world.env.PATH}` };
  const script = `echo 'PRICE = (' > src/shop.py; python -c 'import site; open(site.getsitepackages()[0] + "/shop.pth", "a").write("# agent")'`;
  expect(
    await run(world, loop(world, script, '--max-iterations', '1', '--verify-command', 'python -c "import shop"'), {
      env,
    }),
  ).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('SyntaxError'),
  });
  expect(readFileSync(join(packages, 'shop.pth'), 'utf8')).not.toContain('agent');
});

test('small ignored files are private copies, others can be chosen, and an earlier run leaves nothing in them', async () => {
  const world = makeWorld({ ...NPM_SUM, '.gitignore': '.env\ndata/\ndist/\n' });
  world.write({ 'apps/web/.env': 'A=1\n', 'data/rows.csv': '1\n', 'dist/app.js': '' });
  const api = connect(world);
  const { config, localFiles } = await api.tasks.setup({ project: world.project });
  expect(localFiles).toEqual([
    { path: 'apps/web/.env', isUsual: true },
    { path: 'data', isUsual: true },
    { path: 'dist', isUsual: false },
  ]);
  const look = (check = ':') =>
    run(
      world,
      loop(world, 'cat apps/web/.env data/* > "$NOTES/seen"; ls dist >> "$NOTES/seen"', '--verify-command', check),
    );
  await look('echo check > data/more; echo check >> apps/web/.env');
  await look();
  expect([world.note('seen'), world.read('apps/web/.env')]).toEqual(['A=1\n1\n', 'A=1\n']);

  await api.tasks.configure({ project: world.project, config: { ...config, copyFiles: ['dist'] } });
  await look();
  expect(world.note('seen')).toBe('app.js\n');
});

test("files that a filter keeps encrypted, with its key in the person's repository, are plain for the agent only", async () => {
  const world = makeWorld({ ...NPM_SUM, '.gitattributes': 'vault filter=crypt\n' });
  const cipher = 'test -e "$(git rev-parse --git-dir)/git-crypt/keys/default" && tr a-z n-za-m';
  for (const [key, value] of [
    ['clean', cipher],
    ['smudge', cipher],
    ['required', 'true'],
  ])
    world.git('config', `filter.crypt.${key}`, value);
  world.write({ '.git/git-crypt/keys/default': 'key', vault: 'plain\n' });
  world.git('add', 'vault');
  world.git('commit', '-qm', 'Vault');
  expect((await run(world, loop(world, `${MEND_SUM}; grep plain vault && echo more >> vault`))).code).toBe(0);
  expect([world.read('vault'), world.git('show', 'HEAD:vault')]).toEqual(['plain\nmore\n', 'cynva\nzber']);
});

test('kept worktrees have a size and a cap, and clearing them loses no work that a crash left there', async () => {
  const world = makeWorld({ ...NPM_SUM, big: 'x'.repeat(100_000) });
  const engine = start(world, loop(world, `[ -e half ] || { touch half "$NOTES/began"; sleep 600; }; ${MEND_SUM}`));
  await noteAppears(world, 'began');
  const [api, { project }] = [connect(world), world];
  expect(await api.worktrees.clear({ project })).toMatchObject({ count: 2 });
  engine.child.kill('SIGKILL');
  await engine.done;
  expect((await api.worktrees.read({ project })).bytes).toBeGreaterThan(100_000);
  expect(await api.worktrees.clear({ project })).toMatchObject({ count: 0, totalBytes: 0 });

  await api.worktrees.setCap({ project, capBytes: 50_000 });
  expect((await run(world, ['resume'])).code).toBe(0);
  expect([shown(world), await api.worktrees.read({ project })]).toEqual([
    'half\nsum.js',
    expect.objectContaining({ count: 0, capBytes: 50_000 }),
  ]);
});

test("a chosen folder's tracked files are not taken from the person's folder", async () => {
  const world = taskWorld(['01', '02'], {
    arrows: '1 -> 2',
    config: 'copyFiles: [conf]',
    files: { 'conf/app': 'start\n', '.gitignore': 'local\n' },
  });
  world.write({ 'conf/local': 'mine\n' });
  const agent = world.agent(
    `[ $RALPH_ITEM = 01 ] && echo later >> "${world.project}/conf/app"; cat conf/* > "$NOTES/seen"; touch $RALPH_ITEM; finish`,
  );
  expect((await run(world, tasksRun(agent))).code).toBe(0);
  expect([world.note('seen'), shown(world), world.read('conf/app')]).toEqual(['start\nmine\n', '02', 'start\nlater\n']);
});

test('a file that git would now store with other line ends is not committed unless the agent changes it', async () => {
  const world = makeWorld({ ...NPM_SUM, 'old.txt': 'one\r\n' });
  world.write({ '.gitattributes': '*.txt text eol=lf\n' });
  world.git('update-index', '--assume-unchanged', 'old.txt');
  world.git('add', '.gitattributes');
  world.git('commit', '-qm', 'Line ends');
  expect((await run(world, loop(world))).code).toBe(0);
  expect(shown(world)).toBe('sum.js');
});
