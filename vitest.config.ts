import { defineConfig } from 'vitest/config';
import { bundledHooks } from './scripts/bundled-hooks.mjs';

/** Claude Code's contract is in the quick suite, and the other agents' take minutes. */
const OTHER_AGENTS = 'e2e/cli/agents/!(claude).test.ts';
const PACKAGING = 'e2e/cli/tarball.test.ts';
/** Their mocks need modules of their own. All other files share a worker's, and so load them once. */
const MOCKING = ['e2e/cli/builder.test.ts', 'src/main/system/tree.test.ts'];
const SOAK = 'e2e/cli/soak.test.ts';

export default defineConfig({
  plugins: [bundledHooks],
  test: {
    testTimeout: 90_000,
    hookTimeout: 90_000,
    maxWorkers: 3,
    projects: [
      {
        extends: true,
        test: {
          name: 'quick',
          include: ['src/**/*.test.ts', 'e2e/cli/**/*.test.ts', 'e2e/runners/*.test.ts'],
          exclude: [OTHER_AGENTS, PACKAGING, SOAK, ...MOCKING],
          isolate: false,
        },
      },
      { extends: true, test: { name: 'quick-mocking', include: MOCKING } },
      { extends: true, test: { name: 'agents', include: [OTHER_AGENTS] } },
      { extends: true, test: { name: 'toolchains', include: ['e2e/toolchains/*.test.ts'], testTimeout: 300_000 } },
      { extends: true, test: { name: 'services', include: ['e2e/services/*.test.ts'], testTimeout: 300_000 } },
      { extends: true, test: { name: 'packaging', include: [PACKAGING] } },
      { extends: true, test: { name: 'soak', include: [SOAK] } },
    ],
  },
});
