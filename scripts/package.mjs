// Usage: node scripts/package.mjs [--unpacked] [FOLDER]
// Packages the build in out/ for this system, into FOLDER or dist/.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from 'electron-builder';
import { makeDeb } from './deb.mjs';
import { writeDebControl } from './deb-control.mjs';
import { electronPath, fallbackElectron, giveUp, isInstalled, root } from './machine.mjs';

const { values, positionals } = parseArgs({ options: { unpacked: { type: 'boolean' } }, allowPositionals: true });
const output = resolve(positionals[0] ?? join(root, 'dist'));
const electron = electronPath() ?? giveUp('Electron is not installed. Run "npm run setup".');
// Where Electron could not be downloaded, neither can the tools that electron-builder makes installers with.
const isOffline = dirname(electron) === fallbackElectron;

// A script of ours replaces electron-builder's, which sets up Chromium's sandbox. So it begins with that one.
const usual = createRequire(import.meta.url).resolve('app-builder-lib/templates/linux/after-install.tpl');
const { productName } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const scratch = mkdtempSync(join(tmpdir(), 'ralph-deb-'));
const control = writeDebControl(scratch, `/opt/${productName}`, readFileSync(usual, 'utf8'));

// On a CI server it would link files instead of copying them, and a change of mode would reach node_modules.
process.env.USE_HARD_LINKS = 'false';
await build({
  projectDir: root,
  publish: 'never',
  ...((values.unpacked || isOffline) && { dir: true }),
  config: {
    extends: join(root, 'electron-builder.config.mjs'),
    directories: { output },
    deb: {
      afterInstall: control.postinst,
      fpm: ['--before-remove', control.prerm, '--deb-meta-file', control.triggers],
    },
    ...(isOffline && {
      electronDist: fallbackElectron,
      electronVersion: readFileSync(join(fallbackElectron, 'version'), 'utf8').trim(),
    }),
  },
}).finally(() => rmSync(scratch, { recursive: true }));

if (isOffline && !values.unpacked) {
  if (isInstalled('dpkg') && isInstalled('fakeroot')) await makeDeb(join(output, 'linux-unpacked'), output);
  else console.log('No .deb was made: that needs dpkg and fakeroot.');
  console.log(`The packages in ${output} hold the fallback Electron. They are for testing, not for release.`);
}
