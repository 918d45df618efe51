import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { sandboxAdvice } from './chromium-sandbox';

test.runIf(process.platform === 'linux')('the remedy is named only where user namespaces are refused', () => {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'an app ')));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const adviceIf = (code: number) => {
    for (const name of ['electron', 'chrome-sandbox', 'unshare'])
      writeFileSync(join(folder, name), `#!/bin/sh\nexit ${code}\n`, { mode: 0o755 });
    return sandboxAdvice(join(folder, 'electron'), { PATH: folder });
  };
  expect(adviceIf(0)).toBeUndefined();
  expect(adviceIf(1)).toContain(`sudo chmod 4755 '${folder}/chrome-sandbox'`);
});
