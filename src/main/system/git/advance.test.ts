import { expect, test } from 'vitest';
import { makeWorld } from '../../../../e2e/support/make-world';
import { advance } from './advance';

test('a delivery that another has overtaken with the same change leaves the files as that one made them', async () => {
  const world = makeWorld({ 'a.txt': 'old\n' });
  const from = world.git('rev-parse', 'HEAD');
  world.write({ 'a.txt': 'new\n' });
  world.git('commit', '-qam', 'The other run');
  const to = world.git('commit-tree', '-p', from, '-m', 'This run', 'HEAD^{tree}');

  const step = { branch: 'main', from, to, reason: 'Test', files: { before: from, after: to } };
  const { result } = await advance({ cwd: world.project, env: world.env }, step);
  expect([result, world.read('a.txt'), world.git('status', '--porcelain')]).toEqual(['changed', 'new\n', '']);
});
