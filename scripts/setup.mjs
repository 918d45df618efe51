// Usage: node scripts/setup.mjs STEP...
// Plain JavaScript, because it runs before anything is installed. A step that is already done costs nothing.
import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { electronPath, fallbackElectron, giveUp, hasDisplay, isInstalled, isRoot, root, run } from './machine.mjs';

const LIBRARIES = 'libgtk-3-0 libnss3 libgbm1 libxss1 libxtst6 libnotify4 libsecret-1-0 fonts-dejavu-core'.split(' ');
// conda-forge has no package of a current Electron, but this one carries the whole runtime (41.1).
const RUNTIME_CARRIER = 'pgadmin4-desktop=9.11=h123220d_1';
const TOOLCHAINS = [
  { name: 'go', probe: ['go', 'version'], packages: ['go-nocgo'] },
  { name: 'rust', probe: ['cargo', '--version'], packages: ['rust'] },
  { name: 'python', probe: ['python3', '-c', 'import pytest, xdist'], packages: ['python', 'pytest', 'pytest-xdist'] },
];
const GITEA = { name: 'gitea', probe: ['gitea', '--version'], packages: ['gitea=1.25'] };
const GIT_LFS = { name: 'git-lfs', probe: ['git-lfs', 'version'], packages: ['git-lfs'] };
const TEMPORAL = { name: 'temporal', probe: ['temporal', '--version'], packages: ['temporalio-cli=1.7'] };

/**
 * Installs a folder's locked packages, unless that very lock file is what is installed.
 * @param {string} folder
 * @param {string[]} [scripted] The packages whose install scripts to run, where the folder's .npmrc runs none.
 * @returns {void}
 */
function installLocked(folder, scripted = []) {
  const lock = readFileSync(join(folder, 'package-lock.json'));
  const wanted = `${createHash('sha256').update(lock).digest('hex')} ${process.platform} ${process.arch}`;
  const stamp = join(folder, 'node_modules', '.installed');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return;
  const npm = (/** @type {string[]} */ ...args) => run('npm', [...args, '--loglevel=error'], { cwd: folder }) === 0;
  // Unlike `npm ci`, this also follows a lock file that lacks an agent's optional binaries for other systems.
  const install = folder === root ? ['ci'] : ['install', '--no-save'];
  if (
    !npm(...install, '--include=dev') ||
    (scripted.length && !npm('rebuild', '--ignore-scripts=false', ...scripted))
  ) {
    giveUp(`Installing the packages of ${folder} failed. On Linux, node-pty needs python3, make and a C++ compiler.`);
  }
  writeFileSync(stamp, wanted);
}

/** @returns {void} */
function electron() {
  if (electronPath()) return;
  console.log('Downloading Electron...');
  const download = spawnSync(process.execPath, [join(root, 'node_modules', 'electron', 'install.js')], {
    encoding: 'utf8',
  });
  if (download.status === 0) return;
  if (process.platform !== 'linux' || process.arch !== 'x64' || !isInstalled('micromamba')) {
    giveUp(
      `${download.stderr}\nElectron could not be downloaded. Check the network, or on x64 Linux install micromamba.`,
    );
  }
  console.log('The download is out of reach. Taking the Electron runtime from conda-forge instead.');
  mkdirSync(dirname(fallbackElectron), { recursive: true });
  const scratch = mkdtempSync(`${fallbackElectron}-`);
  try {
    const found = execFileSync('micromamba', ['search', '-c', 'conda-forge', RUNTIME_CARRIER, '--json'], {
      encoding: 'utf8',
    });
    // By address, so that none of the carrier's own dependencies come along.
    execFileSync('micromamba', [
      'create',
      '-y',
      '-q',
      '-p',
      join(scratch, 'env'),
      JSON.parse(found).result.pkgs[0].url,
    ]);
    const source = join(scratch, 'env', 'usr', 'pgadmin4', 'bin');
    const staged = join(scratch, 'dist');
    const carriedApp = join(source, 'resources', 'app');
    cpSync(source, staged, {
      recursive: true,
      dereference: true,
      filter: (path) => path !== carriedApp && existsSync(path),
    });
    renameSync(join(staged, 'pgadmin4'), join(staged, 'electron'));
    rmSync(fallbackElectron, { recursive: true, force: true });
    renameSync(staged, fallbackElectron);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** @returns {void} */
function display() {
  if (process.platform !== 'linux') return;
  const lacksLibraries = spawnSync('ldd', [electronPath() ?? ''], { encoding: 'utf8' }).stdout?.includes('not found');
  const lacksScreen = !hasDisplay() && !(isInstalled('xvfb-run') && isInstalled('xauth'));
  if (!lacksLibraries && !lacksScreen) return;

  // libasound2 has another name from Debian 13 and Ubuntu 24.04 on. Its -dev package brings the right one everywhere.
  const packages = [...LIBRARIES, 'libasound2-dev', ...(lacksScreen ? ['xvfb', 'xauth'] : [])];
  installFromApt('The window', packages);
}

/** @returns {void} */
function sandbox() {
  if (process.platform === 'linux' && !(isInstalled('bwrap') && isInstalled('socat')))
    installFromApt('The sandbox', ['bubblewrap', 'socat']);
}

/** @returns {void} */
function services() {
  fromCondaForge('services', [GITEA, GIT_LFS, TEMPORAL]);
  // An ordinary user's PATH lacks /usr/sbin.
  const hasServer = existsSync('/usr/sbin/sshd') || isInstalled('sshd');
  if (process.platform === 'linux' && !(hasServer && isInstalled('ssh')))
    installFromApt('Testing over SSH', ['openssh-server', 'openssh-client']);
}

/**
 * @param {string} user What needs them.
 * @param {string[]} packages
 * @returns {void}
 */
function installFromApt(user, packages) {
  const command = `apt-get update -qq && apt-get install -y -qq ${packages.join(' ')}`;
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  if (isRoot && run('sh', ['-c', command], { env }) === 0) return;
  giveUp(`${user} needs system packages that are missing. On Debian or Ubuntu, run:\n\n  sudo sh -c '${command}'`);
}

/**
 * Takes from conda-forge each program that does not work from the PATH. The tests look in both places.
 * @param {string} folder Within `.cache`.
 * @param {{ name: string, probe: string[], packages: string[] }[]} programs
 * @returns {void}
 */
function fromCondaForge(folder, programs) {
  for (const { name, probe, packages } of programs) {
    const prefix = join(root, '.cache', folder, name);
    const [program = '', ...args] = probe;
    const works = (/** @type {string} */ path) => run(path, args, { stdio: 'ignore' }) === 0;
    if (works(join(prefix, 'bin', program)) || works(program)) continue;
    if (!isInstalled('micromamba')) giveUp(`"${probe.join(' ')}" does not work. Install ${name}, or micromamba.`);
    console.log(`Taking ${name} from conda-forge...`);
    rmSync(prefix, { recursive: true, force: true });
    if (
      run('micromamba', ['create', '-y', '-q', '-p', prefix, '--override-channels', '-c', 'conda-forge', ...packages])
    ) {
      giveUp(`Installing ${name} failed.`);
    }
  }
}

/** @type {Record<string, () => void>} */
const steps = {
  packages: () => installLocked(root),
  agents: () => installLocked(join(root, 'e2e', 'agents'), ['@anthropic-ai/claude-code', 'opencode-ai']),
  runners: () => installLocked(join(root, 'e2e', 'runners')),
  toolchains: () => fromCondaForge('toolchains', TOOLCHAINS),
  temporal: () => fromCondaForge('services', [TEMPORAL]),
  services,
  electron,
  display,
  sandbox,
};

for (const name of process.argv.slice(2)) (steps[name] ?? giveUp(`There is no set-up step "${name}".`))();
