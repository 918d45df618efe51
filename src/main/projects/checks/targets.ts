import type { CheckName } from '../../../core/flow/checks';

/** The names that scripts and Make targets go by, best first. */
export const TARGETS: Record<CheckName, string[]> = {
  lint: ['lint'],
  typecheck: ['typecheck', 'type-check', 'check-types', 'check:types', 'tsc'],
  tests: ['test', 'tests', 'check'],
  build: ['build'],
};

/** What a project calls the one for its CI, where the usual one is missing, watches or rewrites files. */
export const STAND_INS: Record<CheckName, string[]> = {
  lint: ['lint:check', 'lint-check', 'check:lint', 'lint:ci', 'lint-ci', 'ci:lint'],
  typecheck: ['typecheck:ci'],
  tests: ['test:ci', 'test-ci', 'ci:test', 'test:run', 'test:once', 'test-once', 'test-single-run'],
  build: ['build:ci'],
};
