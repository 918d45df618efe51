import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeWorld } from '../../../../e2e/support/make-world';
import { git, gitScript, gitValue } from './git';

test('long input and awkward text arrive whole', async () => {
  const { project: cwd, env } = makeWorld();
  const input = `'"$(x)%s\\é😀\0\n`.repeat(100_000);
  const id = await gitValue({ cwd, env }, ['hash-object', '-w', '--stdin'], { input });
  expect((await git({ cwd, env }, ['cat-file', 'blob', id])).stdout === input).toBe(true);
});

test('an exit code that was not declared, a kill and a missing folder are failures', async () => {
  const { project: cwd, env } = makeWorld();
  expect(await gitScript({ cwd, env }, 'x', 'exit 3', { expect: [3] })).toMatchObject({ code: 3 });
  await expect(gitScript({ cwd, env }, 'x', 'echo no >&2; exit 3')).rejects.toThrow('git x failed: no');
  await expect(gitScript({ cwd, env }, 'x', 'kill -KILL $$')).rejects.toThrow('ended before it finished');
  await expect(git({ cwd: join(cwd, 'none'), env }, ['status'])).rejects.toThrow('none is gone');
});
