// The shell lines on either side of the sandbox's wall.
import type { Command } from '../platform';
import { quoted } from '../quoting';

export const isLinux: boolean = process.platform === 'linux';

/** Any of these would end bubblewrap, and all in it at once. So they are ignored outside, and restored inside. */
const SIGNALS = ['INT', 'QUIT', 'TERM', 'HUP'];
export const RESTORING_SIGNALS: string[] = ['env', `--default-signal=${SIGNALS.join(',')}`];
/** Where the library's proxy is, inside. It has a second port for SOCKS. */
const PROXY_PORT = 3128;
export const PROXY_PORTS: number[] = [PROXY_PORT, 1080];
const LOOPBACK = 'localhost,127.0.0.1,::1';

/** The command that the library is to wrap. */
export function innerLine(script: string): string {
  return `exec ${[...(isLinux ? RESTORING_SIGNALS : []), '/bin/sh', script].map(quoted).join(' ')}`;
}

/**
 * The library cuts a process off from its terminal, in case that is a person's shell. Ours is the process's own, and
 * without it there is no resizing, no Ctrl-C and no /dev/tty.
 */
export function outerLine(wrapped: string): string {
  return isLinux
    ? `trap '' ${SIGNALS.join(' ')}; exec ${wrapped.replace(/^(\S+) --new-session /, '$1 ')}`
    : `exec ${wrapped}`;
}

/** In the sandbox's temporary folder, after a failure: the counts of its own network. */
export const NETWORK_COUNTS = '.network';

/** `ports` are given where it has a network of its own. Like the terminal's wrapper, it absorbs a `kill -INT $PPID`. */
export function innerScript({ program, args }: Command, temporary: string, ports?: number[]): string {
  const hasOwnNetwork = ports !== undefined && isLinux;
  return [
    'trap : HUP QUIT; int= term=; trap int=1 INT; trap term=1 TERM',
    `export TMPDIR=${quoted(temporary)}`,
    // The library would have private addresses called directly, where nothing answers.
    ports ? `export NO_PROXY=${LOOPBACK} no_proxy=${LOOPBACK}` : '',
    ...(hasOwnNetwork ? forwarding(ports) : []),
    [program, ...args].map(quoted).join(' '),
    'code=$?',
    // All that is in the sandbox ends with this script. What has been told to go gets the same grace as outside.
    // It opens no file, not even /dev/null: here that waits on the library's watcher, and the next signal would fail it.
    isLinux ? 'while [ "$term" ] && kill -0 -1; do sleep 0.02; done 2>&-' : '',
    hasOwnNetwork ? `[ $code = 0 ] || cat /proc/net/snmp >"$TMPDIR/${NETWORK_COUNTS}" 2>/dev/null` : '',
    '[ $code != 0 ] && [ "$int" ] && code=130',
    'exit $code',
  ].join('\n');
}

/** Leads each port through the proxy, and waits until those and the proxy's own two are open. */
function forwarding(ports: number[]): string[] {
  const proxy = `proxyport=${PROXY_PORT},proxyauth=$(a=\${HTTP_PROXY#*//}; echo "\${a%@*}")`;
  const open = (file: string): string =>
    `while read -r kind _ count _; do case $kind in TCP*) open=$((open + count));; esac; done 2>/dev/null </proc/net/${file}`;
  return [
    ...ports.map(
      (port) =>
        `socat TCP4-LISTEN:${port},bind=127.0.0.1,fork,reuseaddr PROXY:127.0.0.1:localhost:${port},${proxy} >/dev/null 2>&1 &`,
    ),
    `tries=0 open=0; while [ $open -lt ${ports.length + 2} ] && [ $tries -lt 200 ]; do`,
    `[ $tries = 0 ] || sleep 0.002; open=0 tries=$((tries + 1)); ${open('sockstat')}; ${open('sockstat6')}`,
    'done',
  ];
}

/** From those counts: a connection was refused. */
export function hadRefusal(counts: string): boolean {
  const [names = [], values = []] = counts.match(/^Tcp: .*/gm)?.map((line) => line.split(' ')) ?? [];
  return Number(values[names.indexOf('AttemptFails')]) > 0;
}
