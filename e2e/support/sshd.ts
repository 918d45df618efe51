// Another computer: a real sshd on loopback, whose sessions live in a world of their own.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { userInfo } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isAlive } from './cli';
import { root, World } from './world';

const SSHD = '/usr/sbin/sshd';
const word = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;

export function makeKey(path: string, passphrase = '') {
  for (const file of [path, `${path}.pub`]) rmSync(file, { force: true });
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', passphrase, '-C', '', '-f', path]);
  return readFileSync(`${path}.pub`, 'utf8').trim();
}

/**
 * Gives `world` an `ssh` that reads only that world's `~/.ssh`. The real one finds the account's home by itself, whatever
 * HOME says. Call it before anything copies `world.env`.
 */
function giveSsh(world: World) {
  const folder = join(world.env.HOME, '.ssh');
  const files = { config: join(folder, 'config'), knownHosts: join(folder, 'known_hosts'), key: join(folder, 'id') };
  if (existsSync(files.key)) return files;
  const whole = `Include ${files.config}
Host *
  IdentityFile ${files.key}
  IdentitiesOnly yes
  UserKnownHostsFile ${files.knownHosts}
  GlobalKnownHostsFile /dev/null
`;
  const wrapper = `#!/bin/sh\nexec /usr/bin/ssh -F ${word(join(world.dir, 'ssh', 'config'))} "$@"\n`;
  world.write({ 'ssh/config': whole, 'ssh/bin/ssh': wrapper }, world.dir);
  world.write({ config: '', known_hosts: '' }, folder);
  world.env.PATH = [join(world.dir, 'ssh', 'bin'), world.env.PATH].join(delimiter);
  makeKey(files.key);
  return files;
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** A cable that can be pulled. */
async function startProxy(target: number) {
  const sockets = new Set<Socket>();
  let isCut = false;
  const server = createServer({ noDelay: true }, (near) => {
    if (isCut) return void near.destroy();
    const far = connect({ port: target, host: '127.0.0.1', noDelay: true });
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from.on('error', () => to.destroy()).on('close', () => sockets.delete(from));
      from.pipe(to);
    }
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  /** `silently` is a laptop's sleep: nothing closes, and nothing arrives. */
  const cut = ({ silently = false } = {}) => {
    isCut = true;
    for (const socket of sockets) silently ? socket.unpipe().pause() : socket.destroy();
  };
  const restore = () => {
    isCut = false;
  };
  const close = () => {
    cut();
    server.close();
  };
  return { port: (server.address() as AddressInfo).port, cut, restore, close };
}

interface Options {
  /** Its name in the laptop's SSH config. */
  alias?: string;
  /** Its key is among the laptop's known hosts. */
  isKnown?: boolean;
  /** This checkout's command is on its login PATH. */
  hasCommand?: boolean;
  /** More variables over there. */
  env?: Record<string, string>;
  /** More lines for its entry in the laptop's SSH config. */
  config?: string;
}

/** `laptop` is the world that connects. `there` in the result is the server's, with its home, data folder and notes. */
export async function startSshd(laptop: World, options: Options = {}) {
  const { alias = 'server', isKnown = true, hasCommand = true, config = '' } = options;
  const ssh = giveSsh(laptop);
  const there = new World({}, { git: false });
  Object.assign(there.env, { SHELL: '/bin/sh' }, options.env);
  const [bin, folder, inner] = [join(there.dir, 'bin'), join(there.dir, 'sshd'), await freePort()];
  const variables = Object.entries(there.env).map(([name, value]) => `${name}=${word(value)}`);
  // A login shell reads this machine's profile first, of which nothing may stay.
  const profile = `for name in $(/usr/bin/env | /bin/sed -n 's/^\\([A-Za-z_][A-Za-z0-9_]*\\)=.*/\\1/p'); do unset "$name"; done
export ${variables.join(' ')}
PATH=${word(bin)}:"$PATH"
echo 'Welcome to the server'
`;
  there.write({ '.profile': profile }, there.env.HOME);
  const command = `#!/bin/sh\nexec ${word(process.execPath)} ${word(join(root, 'out', 'main', 'cli.js'))} "$@"\n`;
  there.write(hasCommand ? { 'ralph-studio': command } : {}, bin);
  const [hostKey, user] = [join(folder, 'key'), userInfo().username];
  there.write(
    {
      // As a talkative shell would, it prints before every command. A test can add to that in the note `rc`.
      session: `#!/bin/sh
cd ${word(there.env.HOME)}
printf 'Last login: never'
[ ! -f ${word(join(there.notes, 'rc'))} ] || . ${word(join(there.notes, 'rc'))}
exec /usr/bin/env -i SSH_CONNECTION="$SSH_CONNECTION" ${variables.join(' ')} /bin/sh -c "$SSH_ORIGINAL_COMMAND"
`,
      authorized_keys: readFileSync(`${ssh.key}.pub`, 'utf8'),
      config: `ListenAddress 127.0.0.1:${inner}
HostKey ${hostKey}
AuthorizedKeysFile ${join(folder, 'authorized_keys')}
PidFile none
StrictModes no
UsePAM no
PasswordAuthentication no
KbdInteractiveAuthentication no
PermitUserRC no
MaxStartups 100
SetEnv HOME=${there.env.HOME}
ForceCommand ${join(folder, 'session')}
`,
    },
    folder,
  );
  const publicKey = makeKey(hostKey);
  // Started by root, it insists on this folder, which the system makes only with its own sshd.
  if (process.getuid() === 0) mkdirSync('/run/sshd', { recursive: true, mode: 0o755 });
  const sshd = spawn(SSHD, ['-D', '-e', '-f', join(folder, 'config')], {
    env: {},
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let log = '';
  await new Promise((resolve, reject) => {
    sshd.on('error', reject).on('exit', () => reject(new Error(`sshd ended: ${log}`)));
    sshd.stderr.on('data', (text) => {
      log += text;
      if (log.includes('Server listening')) resolve(undefined);
    });
  });
  const { port, cut, restore, close } = await startProxy(inner);
  appendFileSync(ssh.config, `Host ${alias}\n  HostName 127.0.0.1\n  Port ${port}\n  User ${user}\n${config}\n`);
  if (isKnown) appendFileSync(ssh.knownHosts, `[127.0.0.1]:${port} ${publicKey}\n`);

  /** The ids of the engines that links have started there. */
  const engines = () => {
    const records = join(there.data, 'engines');
    const names = existsSync(records) ? readdirSync(records).filter((name) => name.endsWith('.address')) : [];
    return names.map((name) => Number.parseInt(name, 10)).filter(isAlive);
  };
  return {
    there,
    alias,
    user,
    port,
    host: `${user}@127.0.0.1:${port}`,
    /** The laptop's files. */
    ssh,
    authorizedKeys: join(folder, 'authorized_keys'),
    cut,
    restore,
    engines,
    fingerprint: () => execFileSync('ssh-keygen', ['-lf', `${hostKey}.pub`], { encoding: 'utf8' }).split(' ')[1],
    /** sshd reads its key anew for each connection. */
    changeKey: () => void makeKey(hostKey),
    async stop() {
      close();
      sshd.kill();
      const ids = engines();
      for (const id of ids) process.kill(id, 'SIGTERM');
      for (let waits = 0; waits < 200 && ids.some(isAlive); waits++) await sleep(50);
      for (const id of ids.filter(isAlive)) process.kill(id, 'SIGKILL');
      there.dispose();
    },
  };
}
