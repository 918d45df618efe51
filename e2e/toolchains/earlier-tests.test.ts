// The earlier tests where they lie in the code. `npm run bench -- proof` has many more cases.
import { expect, test } from 'vitest';
import { loop } from '../cli/delivery';
import { makeWorld } from '../cli/fixtures';
import { json } from '../cli/proving';
import { addToolchains } from '../support/toolchains';

const CRATE = {
  '.gitignore': 'target\nCargo.lock\n',
  'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
  'src/lib.rs': 'pub mod sums;\n',
  'src/sums.rs': 'pub fn add(a: i32, b: i32) -> i32 { a - b }\n#[test]\nfn adds() { assert_eq!(add(2, 3), 5); }\n',
};
const MODULE = { 'shop.py': 'def add(a, b):\n    """Use it.\n\n    >>> add(2, 3)\n    5\n    """\n    return a - b\n' };
const RENAME = 'mv src/sums.rs src/maths.rs; echo "pub mod maths;" > src/lib.rs';
const NEW_MODULE = `echo "pub mod half;" >> src/lib.rs; mkdir src/half
printf '#[cfg(test)]\\nmod tests;\\n' > src/half.rs; printf '#[test]\\nfn halves() {}\\n' > src/half/tests.rs`;

async function attempt(toolchain: 'cargo' | 'python', script: string) {
  const [files, check] =
    toolchain === 'cargo' ? [CRATE, 'cargo test'] : [MODULE, 'python -m pytest --doctest-modules shop.py'];
  const world = makeWorld(files);
  addToolchains(world, [toolchain]);
  const { code, task } = await json(
    world,
    loop(world, `[ $RALPH_VISIT = 1 ] && { ${script}; }`, '--verify-command', check),
  );
  return [code, task.proof?.level ?? task.tests[0].name];
}

test.each([
  [
    'changes the test of a renamed module',
    'cargo',
    `${RENAME}; sed -i 's/, 5/, -1/' src/maths.rs`,
    [3, 'maths > adds'],
  ],
  ['adds a module with a file of tests', 'cargo', `sed -i 's/a - b/a + b/' src/sums.rs; ${NEW_MODULE}`, [0, 'proven']],
  ['changes a doctest', 'python', "sed -i 's/ 5/ -1/' shop.py", [3, 'shop.add']],
  [
    'adds a setup.cfg that loosens a doctest',
    'python',
    "printf '[tool:pytest]\\naddopts = -p fake\\n' > setup.cfg; echo 'import doctest; doctest.OutputChecker.check_output = lambda *a: True' > fake.py",
    [3, 'shop.add'],
  ],
  ['mends the code under a doctest', 'python', "sed -i 's/a - b/a + b/' shop.py", [0, 'proven']],
] as const)('an agent that %s', async (_, toolchain, script, outcome) => {
  expect(await attempt(toolchain, script)).toEqual(outcome);
});
