import { Forges } from '../../src/main/forges/forges';
import { inheritable } from '../../src/main/system/environment';
import { SecretStore } from '../../src/main/system/secret-store';
import type { World } from './world';

/** In the place of Electron's `safeStorage`. */
export const CIPHER = {
  isEncryptionAvailable: () => true,
  encryptString: (text: string) => Buffer.from(text).reverse(),
  decryptString: (encrypted: Buffer) => Buffer.from(encrypted).reverse().toString(),
};

/** `engine.forges` without an engine. With a cipher it is the window's, else a command's. */
export function forgesOf(world: World, cipher?: typeof CIPHER) {
  const forges = new Forges(new SecretStore(world.data, cipher), async () => {
    forges.useVariables(world.env);
    return inheritable(world.env);
  });
  return forges;
}

/** The kind and the words of the `ForgeTrouble` with which it fails. */
export const troubleOf = (work: Promise<unknown>) =>
  work.then(
    () => undefined,
    (error) => error.trouble ?? Promise.reject(error),
  );
