import { join } from 'node:path';
import * as z from 'zod';
import type { KeyPlace } from '../../core/api/loop';
import { Problem } from '../../core/problem';
import { readStored, writeStored } from '../system/stored';

/** What we use of Electron's `safeStorage`. */
export interface Cipher {
  isEncryptionAvailable(): boolean;
  encryptString(text: string): Buffer;
  decryptString(encrypted: Buffer): string;
}

const secretsSchema = z.object({ linear: z.string().optional() });

/** The person's key to Linear: the one that they gave the window, or else `LINEAR_API_KEY`. It is never stored in the clear. */
export class LinearKey {
  private readonly path: string;
  private inMemory = '';
  fromEnvironment: string | undefined = process.env.LINEAR_API_KEY;

  constructor(
    home: string,
    private readonly cipher?: Cipher,
  ) {
    this.path = join(home, 'secrets.json');
  }

  place(): KeyPlace {
    if (this.inMemory) return 'memory';
    if (this.encrypted()) return 'saved';
    return this.fromEnvironment?.trim() ? 'environment' : 'none';
  }

  keep(given: string): KeyPlace {
    const key = checked(given);
    const encrypted = key && this.cipher?.isEncryptionAvailable() ? this.cipher.encryptString(key) : undefined;
    writeStored(this.path, { linear: encrypted?.toString('base64') });
    this.inMemory = encrypted ? '' : key;
    return this.place();
  }

  read(): string {
    const key = this.inMemory || this.decrypted() || checked(this.fromEnvironment ?? '');
    if (key) return key;
    const remedy = this.cipher ? 'Enter one under Options' : 'Set LINEAR_API_KEY to one';
    throw new Problem(`Linear needs a personal API key. ${remedy}: Linear makes them in its security settings.`);
  }

  private encrypted(): string | undefined {
    return this.cipher && readStored(this.path, secretsSchema).linear;
  }

  private decrypted(): string | undefined {
    const encrypted = this.encrypted();
    try {
      return encrypted && this.cipher?.decryptString(Buffer.from(encrypted, 'base64'));
    } catch {
      throw new Problem('The saved Linear key cannot be unlocked. Forget it under Options, and enter it again.');
    }
  }
}

/** The error for a header that cannot be sent would quote the key. */
function checked(given: string): string {
  const key = given.trim();
  if (/[^!-~]/.test(key)) throw new Problem('The Linear key holds a space or an unusual character. Copy it again.');
  return key;
}
