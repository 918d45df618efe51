import { expect, test } from 'vitest';
import { addToolchains } from '../support/toolchains';
import { projectOf, runPlain, runWatched } from '../support/watched-check';

const manifest = (name: string) => `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n`;

function project(files: Record<string, string>) {
  const world = projectOf(files);
  addToolchains(world, ['cargo']);
  return world;
}

const WORKSPACE = {
  'Cargo.toml': '[workspace]\nresolver = "2"\nmembers = ["my-sum", "tool"]\n',
  'my-sum/Cargo.toml': manifest('my-sum'),
  'my-sum/build.rs': 'fn main() {}',
  'my-sum/src/lib.rs': `pub mod sum;
#[cfg(test)]
mod tests {
    #[test] fn adds() { println!("test fake ... ok"); assert_eq!(crate::sum::add(2, 3), 5); }
    #[test] #[ignore = "slow"] fn later() {}
    #[test] #[should_panic] fn panics() { panic!() }
}`,
  'my-sum/src/sum.rs': '/// ```\n/// my_sum::sum::add(1, 0);\n/// ```\npub fn add(a: i32, b: i32) -> i32 { a - b }',
  'my-sum/src/unnamed.rs': 'pub fn one() {}',
  'my-sum/tests/outside.rs': '#[test] fn keeps_zero() { assert_eq!(my_sum::sum::add(1, 0), 1); }',
  'tool/Cargo.toml': manifest('tool'),
  'tool/src/main.rs': 'fn main() {}\n#[test] fn starts() {}',
};

test('a workspace gives its unit, integration and documentation tests, however cargo is called', async () => {
  const world = project(WORKSPACE);
  for (const command of [
    'cargo test',
    'cargo -q test --workspace',
    'cd tool && cargo t --all -- --nocapture --test-threads=1',
  ]) {
    const check = await runWatched(world, command);
    expect(check.lines).toEqual([
      'failed my-sum/src/lib.rs: tests > adds',
      'passed my-sum/src/lib.rs: tests > panics',
      'passed my-sum/src/sum.rs: doc > sum > add',
      'passed my-sum/tests/outside.rs: keeps_zero',
      'passed tool/src/main.rs: starts',
      'skipped my-sum/src/lib.rs: tests > later',
    ]);
    expect(check.code).toBe(101);
    expect(check.messageOf('tests > adds')).toMatch(/^assertion `left == right` failed.*my-sum\/src\/lib.rs:4/s);
    expect(check.ran).toEqual([
      'my-sum/build.rs',
      'my-sum/src/lib.rs',
      'my-sum/src/sum.rs',
      'my-sum/tests/outside.rs',
      'tool/src/main.rs',
    ]);
    expect(check.watched).toContain('.rs');
  }

  const command = 'cargo test --no-fail-fast -- --test-threads=1 2>&1';
  const timeless = (text: string) => text.replace(/[\d.]+s\b|\(\d+\)/g, '');
  expect(timeless((await runWatched(world, command)).output)).toBe(timeless(runPlain(world, command).output));
});

test('a crate that does not compile is one failure', async () => {
  const world = project({
    'Cargo.toml': manifest('a'),
    'src/lib.rs': '',
    'tests/new.rs': '#[test] fn t() { a::missing() }',
  });
  const check = await runWatched(world, 'cargo test');
  expect(check.lines).toEqual(['broken tests/new.rs']);
  expect(check.messageOf('tests/new.rs')).toMatch(/^error\[E0425\]: cannot find function `missing`/);
  expect(check.watched).not.toContain('.rs');
});

test('a cargo that a test starts is left out, and so are the tests of a binary that exits early', async () => {
  const world = project({
    'Cargo.toml': manifest('outer'),
    'src/lib.rs': `#[test] fn outer() {
      assert!(std::process::Command::new("cargo").arg("test").current_dir("inner").status().unwrap().success());
    }`,
    'tests/exits.rs': '#[test] fn exits() { std::process::exit(0) }',
    'inner/Cargo.toml': `${manifest('inner')}[workspace]\n`,
    'inner/src/lib.rs': '#[test] fn inner() {}',
  });
  const check = await runWatched(world, 'cargo test -- --test-threads=1');
  expect(check).toMatchObject({ code: 0, lines: ['passed src/lib.rs: outer'] });
});
