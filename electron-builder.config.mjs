import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';

const PTY = 'app/node_modules/node-pty';
/** For the calls to the Windows kernel. */
const KOFFI = ['koffi', `@koromix/koffi-win32-${process.arch}`];
/** electron-builder's own list, which any other replaces. */
const ELECTRON_NEEDS =
  'libgtk-3-0 libnotify4 libnss3 libxss1 libxtst6 xdg-utils libatspi2.0-0 libuuid1 libsecret-1-0'.split(' ');

/** @satisfies {import('electron-builder').Configuration} */
const config = {
  // src/main/desktop/system.ts gives Windows the same.
  appId: 'app.ralph-studio.desktop',
  icon: 'resources/icon.png',
  // biome-ignore lint/suspicious/noTemplateCurlyInString: electron-builder fills these in
  artifactName: 'ralph-studio-${version}-${arch}.${ext}',
  publish: null,
  // Agents load our plugins by path, and cannot read inside an archive.
  asar: false,
  files: ['out'],
  // All else is bundled and the native modules use N-API, so node_modules is neither rebuilt nor searched.
  beforeBuild: async () => false,
  extraResources: [
    { from: 'resources', to: 'app/resources' },
    { from: 'templates', to: 'app/templates' },
    { from: 'LICENSE', to: 'app/LICENSE' },
    {
      from: 'node_modules/node-pty',
      to: PTY,
      filter: [
        '{package.json,LICENSE}',
        'lib/**/*.js',
        'build/Release/{*.node,*.dll,*.exe,spawn-helper,conpty/*}',
        `prebuilds/${process.platform}-*/**`,
        '!**/*.{pdb,test.js}',
      ],
    },
    ...(process.platform === 'win32' ? KOFFI : []).map((name) => ({
      from: `node_modules/${name}`,
      to: `app/node_modules/${name}`,
      filter: ['**/*.{js,cjs,json,node,txt}'],
    })),
  ],
  // node-pty publishes macOS's spawn-helper without its execute bit.
  afterPack({ packager, appOutDir }) {
    for (const folder of ['prebuilds/darwin-arm64', 'prebuilds/darwin-x64', 'build/Release']) {
      const helper = join(packager.getResourcesDir(appOutDir), PTY, folder, 'spawn-helper');
      if (existsSync(helper)) chmodSync(helper, 0o755);
    }
  },
  // The .deb's maker insists on a home page, but takes an empty one.
  extraMetadata: {
    author: { name: 'Ralph Studio contributors' },
    homepage: '',
    desktopName: 'ralph-studio-app.desktop',
  },
  fileAssociations: {
    ext: 'ralphrun',
    name: 'Ralph Studio run',
    description: 'Ralph Studio run',
    mimeType: 'application/x-ralph-run',
    role: 'Viewer',
  },
  mac: {
    target: 'dmg',
    minimumSystemVersion: '13.0',
    category: 'public.app-category.developer-tools',
    // Apple silicon starts no unsigned program, so without a certificate the signature is ad hoc.
    identity: process.env.CSC_LINK ? undefined : '-',
  },
  win: { target: 'nsis' },
  linux: {
    target: ['AppImage', 'deb'],
    // "ralph-studio" is the command line.
    executableName: 'ralph-studio-app',
    category: 'Development',
    maintainer: 'Ralph Studio contributors <ralph-studio@example.invalid>',
  },
  // By default its menu entry would switch Chromium's sandbox off on every system.
  appImage: { executableArgs: [] },
  // scripts/package.mjs adds what dpkg runs.
  deb: {
    packageName: 'ralph-studio-app',
    depends: [...ELECTRON_NEEDS, 'bubblewrap', 'socat'],
    recommends: ['git'],
  },
};

export default config;
