import { expect, test } from 'vitest';
import { unparsable } from '../../src/main/proof/syntax';
import { makeWorld } from '../support/make-world';
import { addToolchains } from '../support/toolchains';

async function findingsIn(files: Record<string, string>) {
  const world = makeWorld(files);
  addToolchains(world, ['go', 'cargo']);
  const found = await unparsable(world.project, Object.keys(files), world.env);
  expect(world.git('status', '--porcelain')).toBe('');
  return found.map(({ path, message }) => `${path}: ${message}`);
}

test('Go that does not parse is found, and Go that is only untidy is not', async () => {
  const broken = 'package a\n\nfunc f( {\n';
  expect(
    await findingsIn({
      'go.mod': 'module a\n\ngo 1.18\n',
      'untidy.go': 'package a\nfunc   g[T any]( ) { absent() }\n',
      'my pkg/broken.go': broken,
      'testdata/broken.go': broken,
      '_draft/broken.go': broken,
      'generator.go': `//go:build ignore\n\n${broken}`,
    }),
  ).toEqual([expect.stringMatching(/^my pkg\/broken\.go: Line 3: expected /)]);
});

test("Rust is parsed in its crate's edition, one file at a time", async () => {
  const broken = 'fn f() {\n    let a = ;\n}\n';
  expect(
    await findingsIn({
      'Cargo.toml': '[workspace]\nmembers = ["old", "new"]\npackage.edition = "2021"\n',
      'rustfmt.toml': 'disable_all_formatting = true\n',
      'old/Cargo.toml': '[package]\nname = "old"\n',
      'old/src/lib.rs': 'fn f() { let async = 1; }\n',
      'new/Cargo.toml': '[package]\nname = "new"\nedition.workspace = true\n',
      'new/src/lib.rs': 'mod absent;\nmod broken;\nasync   fn f() { include!("table.rs"); }\n',
      'new/src/table.rs': '[1, 2]\n',
      'new/src/broken.rs': broken,
      'new/tests/ui/wrong.rs': broken,
    }),
  ).toEqual(['new/src/broken.rs: Line 2: expected expression, found `;`']);
});
