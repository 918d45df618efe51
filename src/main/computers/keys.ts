// A computer's key, which only the person can accept, and the person's own, which only they can unlock.
import { createHash } from 'node:crypto';
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { hostText } from '../../core/computers/host';
import { ComputerTrouble } from '../../core/computers/trouble';
import type { ShownKey } from '../../core/computers/types';
import { Problem } from '../../core/problem';
import { textIfAny } from '../system/attempt';
import { isWindows } from '../system/platform';
import { makePrivateFolder, PRIVATE_FILE } from '../system/private-files';
import { asOption, type Route, sshCommand } from './route';
import { askOver } from './script';

/** The connection ends once the key has been shown, with none of the person's offered. */
const NO_SIGN_IN = { PreferredAuthentications: 'none' };

/** The first key on the way that is not known, with the lines that would make it so. */
export async function unknownKey(route: Route): Promise<{ key: ShownKey; lines: string } | undefined> {
  for (const [index, hop] of route.hops.entries()) {
    const part = { ...route, hops: route.hops.slice(0, index + 1) };
    const trouble = await askOver(part, '', { command: sshCommand(part, NO_SIGN_IN) }).catch((error) => error);
    if (!(trouble instanceof ComputerTrouble) || trouble.trouble === 'sign-in-refused') continue;
    if (trouble.trouble !== 'key-unknown') throw trouble;
    const lines = await knownHostsLines(part);
    const [, type, blob] = /^\S+ (\S+) (\S+)/.exec(lines) ?? [];
    if (!type || !blob) throw new ComputerTrouble('unreachable', route.name, trouble.details);
    const fingerprint = `SHA256:${createHash('sha256').update(blob, 'base64').digest('base64').replace(/=+$/, '')}`;
    const file = hop.knownHosts.replace(/^~(?=[\\/])/, () => route.env.HOME || homedir());
    const isOfJumpHost = index < route.hops.length - 1;
    return { key: { host: hostText(hop), isOfJumpHost, type, fingerprint, file }, lines };
  }
  return undefined;
}

export async function trustKey(route: Route, fingerprint: string): Promise<void> {
  const unknown = await unknownKey(route);
  if (!unknown) return;
  const { key, lines } = unknown;
  if (key.fingerprint !== fingerprint)
    throw new Problem(`${key.host} shows a key with another fingerprint, so it was not trusted.`, 'conflict');
  makePrivateFolder(dirname(key.file));
  const isMidLine = /[^\n]/.test(textIfAny(key.file)?.at(-1) ?? '');
  appendFileSync(key.file, isMidLine ? `\n${lines}` : lines, PRIVATE_FILE);
}

/** ssh writes them to a scratch file, so they have the name, the port and the hashing that it will look for. */
function knownHostsLines(route: Route): Promise<string> {
  return inScratch(async (folder) => {
    const file = join(folder, 'known_hosts');
    const files = { UserKnownHostsFile: asOption(file), GlobalKnownHostsFile: asOption(join(folder, 'none')) };
    const command = sshCommand(route, { ...NO_SIGN_IN, ...files, StrictHostKeyChecking: 'accept-new' });
    await askOver(route, '', { command }).catch(() => undefined);
    return textIfAny(file) ?? '';
  });
}

/** ssh asks only for passphrases here, because passwords and unknown keys are switched off. */
export async function unlockKey(route: Route, passphrase: string): Promise<void> {
  if (isWindows) throw new Problem('On Windows, add your key to the OpenSSH Authentication Agent, then try again.');
  await inScratch(async (folder) => {
    const asker = join(folder, 'askpass');
    writeFileSync(asker, `#!/bin/sh\nprintf '%s\\n' "$RALPH_PASSPHRASE"\n`, { mode: 0o700 });
    const ssh = sshCommand(route, {}, { BatchMode: 'no', AddKeysToAgent: 'yes', NumberOfPasswordPrompts: '1' });
    // Before OpenSSH 8.4, only a display makes it ask that way.
    const asking = { SSH_ASKPASS: asker, SSH_ASKPASS_REQUIRE: 'force', RALPH_PASSPHRASE: passphrase };
    const command = { ...ssh, env: { DISPLAY: ':0', ...ssh.env, ...asking } };
    await askOver(route, '', { command }).catch(
      ifRefused(`That passphrase unlocks no key that ${route.name} accepts.`),
    );
  });
  await askOver(route, '').catch(
    ifRefused('The passphrase is right, but no SSH agent is running on this computer to keep the key unlocked.'),
  );
}

function ifRefused(message: string): (error: unknown) => void {
  return (error) => {
    if (!(error instanceof ComputerTrouble)) throw error;
    if (error.trouble === 'sign-in-refused') throw new Problem(message);
    // The key has done its part, for a jump host.
    if (error.trouble !== 'key-unknown') throw error;
  };
}

function inScratch<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'ralph-ssh-'));
  return work(folder).finally(() => rmSync(folder, { recursive: true, force: true }));
}
