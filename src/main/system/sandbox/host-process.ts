// The sandbox library has one list of hosts for each process, guards the folder that this is in, and handles signals
// itself. So each run has it in a process of its own, in an empty folder. That also keeps its proxy off the engine's thread.
import { rmSync } from 'node:fs';
import { SandboxManager, type SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime';
import { messageOf } from '../../../core/problem';
import { JAVA_AGENT, SECCOMP_PROGRAM } from './files';
import type { FromHost, Refusal, ToHost } from './reach';

const [folder = '', ...usuallyWritten] = process.argv.slice(2);
const hosts = new Set<string>();
let usesSockets = false;

function configOf(network: { allowedDomains?: string[] } = { allowedDomains: [...hosts] }): SandboxRuntimeConfig {
  return {
    // macOS cannot give a process a loopback of its own, and a check has to reach the server that it has started.
    network: { deniedDomains: [], allowLocalBinding: true, allowAllUnixSockets: usesSockets, ...network },
    // Only so that writes there are not reported. Each process has its own list.
    filesystem: { allowWrite: [folder, ...usuallyWritten], denyRead: [], denyWrite: [] },
    allowPty: true,
    // Without the system's trust service, Go's programs cannot check a certificate on macOS.
    enableWeakerNetworkIsolation: true,
    // It would search this folder for settings to guard.
    ripgrep: { command: 'true' },
    seccomp: { applyPath: SECCOMP_PROGRAM },
    javaAgentJarPath: JAVA_AGENT,
  } as SandboxRuntimeConfig;
}

function tell(message: FromHost): void {
  if (process.connected) process.send?.(message);
}

function refusalIn(line: string): Refusal | undefined {
  const [, host, port] = /^deny network-outbound (.+):(\d+) \(/.exec(line) ?? [];
  if (host) return { kind: 'host', host, port: Number(port) };
  const [, call, path] = /^deny (\w+) (\/.*)/.exec(line) ?? /deny\(\d+\) (file-write\S*) (\/.*)/.exec(line) ?? [];
  return call && path ? { kind: 'write', call, path } : undefined;
}

function wrap({ id, command, keepsNetwork, ...reach }: Extract<ToHost, { type: 'wrap' }>): Promise<string> {
  usesSockets = reach.usesSockets;
  const { writable: allowWrite, guarded: denyWrite, hidden: denyRead, shown: allowRead } = reach;
  const own = { filesystem: { allowWrite, denyWrite, denyRead, allowRead } };
  // The network is left open only where there is no list at all, and it looks for one as it is called.
  SandboxManager.updateConfig(configOf(keepsNetwork ? {} : undefined));
  const wrapping = SandboxManager.wrapWithSandbox(command, '/bin/sh', own, undefined, {
    commandId: id,
    commandText: id,
  });
  SandboxManager.updateConfig(configOf());
  return wrapping;
}

async function follow(message: ToHost): Promise<void> {
  await ready;
  if (message.type === 'release') {
    SandboxManager.cleanupAfterCommand();
    // After whatever else has arrived from the process.
    setImmediate(tell, { type: 'answer', id: message.id });
    return;
  }
  for (const host of message.hosts) hosts.add(host);
  if (message.type === 'wrap') tell({ type: 'answer', id: message.id, line: await wrap(message) });
  else SandboxManager.updateConfig(configOf());
}

async function leave(): Promise<void> {
  await ready.catch(() => undefined);
  await SandboxManager.reset();
  rmSync(folder, { recursive: true, force: true });
  process.exit();
}

const ready = SandboxManager.initialize(configOf(), undefined, true);
ready.catch(() => undefined);
SandboxManager.getSandboxViolationStore().subscribe((violations) => {
  const { line = '', command: id } = violations.at(-1) ?? {};
  const refusal = refusalIn(line);
  if (id && refusal) tell({ type: 'refusal', id, refusal });
});
process.on('message', (message: ToHost) =>
  follow(message).catch(
    (error) => 'id' in message && tell({ type: 'answer', id: message.id, error: messageOf(error) }),
  ),
);
process.on('disconnect', leave).on('SIGTERM', leave);
if (!process.connected) void leave();
