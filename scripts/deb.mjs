import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
// @ts-expect-error It has no types.
import { Installer } from 'electron-installer-debian';
import config from '../electron-builder.config.mjs';
import { writeDebControl } from './deb-control.mjs';
import { fallbackElectron, root } from './machine.mjs';

const { ext, mimeType, description } = config.fileAssociations;
const MIME_INFO = `<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="${mimeType}"><comment>${description}</comment><glob pattern="*.${ext}"/></mime-type>
</mime-info>
`;

/**
 * Makes a .deb of the unpacked app with the system's own tools, so without a network.
 * @param {string} unpacked
 * @param {string} output
 * @returns {Promise<void>}
 */
export async function makeDeb(unpacked, output) {
  copyFileSync(join(root, 'LICENSE'), join(unpacked, 'LICENSE'));
  copyFileSync(join(fallbackElectron, 'version'), join(unpacked, 'version'));
  const installer = new Installer({
    src: unpacked,
    dest: output,
    arch: 'amd64',
    name: config.deb.packageName,
    bin: config.linux.executableName,
    genericName: 'Coding agent runner',
    icon: join(root, config.icon),
    categories: [config.linux.category],
    maintainer: config.linux.maintainer,
    depends: config.deb.depends,
    recommends: config.deb.recommends,
    mimeType: [mimeType],
    compression: 'gzip',
    rename: join,
    logger: () => undefined,
  });
  await installer.generateDefaults();
  installer.generateOptions();
  await installer.createStagingDir();
  await installer.createContents();
  // The installer names the type in the desktop entry, but does not tell the system which files have it.
  const types = join(installer.stagingDir, 'usr', 'share', 'mime', 'packages');
  mkdirSync(types, { recursive: true });
  writeFileSync(join(types, `${config.deb.packageName}.xml`), MIME_INFO);
  writeDebControl(join(installer.stagingDir, 'DEBIAN'), `/usr/lib/${config.deb.packageName}`);
  await installer.createPackage();
  await installer.movePackage();
}
