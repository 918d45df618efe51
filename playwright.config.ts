import { defineConfig } from '@playwright/test';
import { hasDisplay } from './scripts/machine.mjs';

const PACKAGING = 'packaged.spec.ts';

export default defineConfig({
  testDir: 'e2e/window',
  projects: [
    { name: 'window', testIgnore: PACKAGING },
    { name: 'packaging', testMatch: PACKAGING },
    { name: 'services', testDir: 'e2e/services', testMatch: '*.spec.ts' },
  ],
  // Windows on one display share its clipboard and focus. Without a display, each worker makes its own.
  workers: hasDisplay() ? 1 : 2,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  // The longest stories wait for `npm run test:full`.
  grepInvert: process.env.TEST_FULL ? undefined : /@full/,
  forbidOnly: true,
  reporter: 'list',
});
