import { defineConfig } from 'vitest/config';

/** Claude Code's contract is in the quick suite, and the other agents' take minutes. */
const OTHER_AGENTS = 'e2e/cli/agents/!(claude).test.ts';

export default defineConfig({
  test: {
    testTimeout: 90_000,
    hookTimeout: 90_000,
    maxWorkers: 2,
    projects: [
      {
        extends: true,
        test: { name: 'quick', include: ['src/**/*.test.ts', 'e2e/cli/**/*.test.ts'], exclude: [OTHER_AGENTS] },
      },
      { extends: true, test: { name: 'agents', include: [OTHER_AGENTS] } },
    ],
  },
});
