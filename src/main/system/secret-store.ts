import { join } from 'node:path';
import * as z from 'zod';
import { type ServerSettings, serverSchema } from '../../core/fleet/server';
import { attempt } from './attempt';
import { addKnownSecrets, beforeMasking } from './known-secrets';
import { readStored, writeStored } from './stored';

/** What we use of Electron's `safeStorage`. */
export interface Cipher {
  isEncryptionAvailable(): boolean;
  encryptString(text: string): Buffer;
  decryptString(encrypted: Buffer): string;
}

const accountSchema = z.object({
  kind: z.enum(['github', 'gitea']),
  url: z.url(),
  api: z.url(),
  alsoAt: z.array(z.string()).optional(),
  clientId: z.string().optional(),
  way: z.enum(['device', 'gh', 'token']),
});
/** What is kept in the clear beside a forge's token. */
export type Account = z.infer<typeof accountSchema>;

const fileSchema = z.looseObject({
  linear: z.string().optional(),
  forges: z.record(z.string(), accountSchema.extend({ token: z.string().optional() })).optional(),
  temporal: z.record(z.string(), serverSchema.extend({ key: z.string().optional() })).optional(),
});

export interface Secret {
  place: 'saved' | 'memory';
  /** Undefined if it cannot be unlocked. */
  read(): string | undefined;
}

/** The secrets that the person gave the window: encrypted in `secrets.json`, or else only in memory. */
export class SecretStore {
  private readonly path: string;
  private linearInMemory?: string;
  /** By host. */
  private readonly tokensInMemory = new Map<string, string>();
  /** By address. */
  private readonly keysInMemory = new Map<string, string>();
  /** By their encrypted form. */
  private readonly unlocked = new Map<string, string | undefined>();

  constructor(
    home: string,
    private readonly cipher?: Cipher,
  ) {
    this.path = join(home, 'secrets.json');
    if (cipher) beforeMasking(() => attempt(() => this.unlockAll()));
  }

  /** A command has no such place, and takes its secrets from variables. */
  get isInWindow(): boolean {
    return this.cipher !== undefined;
  }

  linear(): Secret | undefined {
    return this.secret(this.linearInMemory, () => this.file().linear);
  }

  /** An empty key forgets it. */
  keepLinear(key: string): void {
    const linear = this.locked(key);
    writeStored(this.path, { ...this.file(), linear });
    this.linearInMemory = linear ? undefined : key;
  }

  /** By host. One whose token was only in memory still says which forge its host is. */
  accounts(): Record<string, Account> {
    const stored = Object.entries(this.file().forges ?? {});
    return Object.fromEntries(stored.map(([host, { token: _, ...account }]) => [host, account]));
  }

  token(host: string): Secret | undefined {
    return this.secret(this.tokensInMemory.get(host), () => this.file().forges?.[host]?.token);
  }

  /** An empty token forgets it, and keeps the account. */
  keepToken(host: string, account: Account, given: string): void {
    const [file, token] = [this.file(), this.locked(given)];
    writeStored(this.path, { ...file, forges: { ...file.forges, [host]: { ...account, token } } });
    this.tokensInMemory.set(host, token ? '' : given);
  }

  /** The token stays, unless it was for another address on that host. */
  keepAccount(host: string, account: Account): void {
    const file = this.file();
    const before = file.forges?.[host];
    if (before?.api !== account.api) this.keepToken(host, account, '');
    else writeStored(this.path, { ...file, forges: { ...file.forges, [host]: { ...account, token: before.token } } });
  }

  temporalServer(address: string): ServerSettings {
    return serverSchema.parse(this.file().temporal?.[address] ?? {});
  }

  temporalKey(address: string): Secret | undefined {
    return this.secret(this.keysInMemory.get(address), () => this.file().temporal?.[address]?.key);
  }

  /** The private keys of client certificates. */
  temporalKeyFiles(): string[] {
    return Object.values(this.file().temporal ?? {}).flatMap(({ certificateKeyPath }) => certificateKeyPath || []);
  }

  /** Without `given` the key stays, and an empty one forgets it. */
  keepTemporal(address: string, server: ServerSettings, given?: string): void {
    const file = this.file();
    const key = given === undefined ? file.temporal?.[address]?.key : this.locked(given);
    writeStored(this.path, { ...file, temporal: { ...file.temporal, [address]: { ...server, key } } });
    if (given !== undefined) this.keysInMemory.set(address, key ? '' : given);
  }

  private file(): z.infer<typeof fileSchema> {
    return readStored(this.path, fileSchema);
  }

  private secret(inMemory: string | undefined, stored: () => string | undefined): Secret | undefined {
    if (inMemory) return { place: 'memory', read: () => inMemory };
    const encrypted = this.cipher && stored();
    return encrypted
      ? { place: 'saved', read: () => this.unlocked.get(encrypted) ?? this.unlock(encrypted) }
      : undefined;
  }

  private locked(secret: string): string | undefined {
    addKnownSecrets(secret);
    if (!secret || !this.cipher?.isEncryptionAvailable()) return undefined;
    return this.cipher.encryptString(secret).toString('base64');
  }

  private unlock(encrypted: string): string | undefined {
    const secret = attempt(() => this.cipher?.decryptString(Buffer.from(encrypted, 'base64')));
    this.unlocked.set(encrypted, secret);
    if (secret) addKnownSecrets(secret);
    return secret;
  }

  /** Each is tried once, so that a person who says no is not asked at every step. */
  private unlockAll(): void {
    const { linear, forges = {}, temporal = {} } = this.file();
    const tokens = Object.values(forges).map(({ token }) => token);
    for (const encrypted of [linear, ...tokens, ...Object.values(temporal).map(({ key }) => key)])
      if (encrypted && !this.unlocked.has(encrypted)) this.unlock(encrypted);
  }
}
