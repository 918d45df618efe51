const OPENING = 'Git refuses to work in ';
const CAUSE = ', because that repository belongs to another user account';

/** Git's `safe.directory` refusal, without the remedy: that is a button in the window, and a command elsewhere. */
export function untrustedWords(folder: string): string {
  return `${OPENING}${folder}${CAUSE}, as it can on a shared or external drive. A repository’s settings can run programs, so trust it only if you know where it comes from.`;
}

/** Those words and their folder, also as git `named` it, if this message begins with them. */
export function untrustedIn(message: string): { words: string; folder: string; named: string } | undefined {
  if (!message.startsWith(OPENING)) return undefined;
  const named = message.slice(OPENING.length, message.indexOf(CAUSE));
  // Git for Windows writes a network path this way.
  return { words: untrustedWords(named), named, folder: named.replace(/^%\(prefix\)\//, '') };
}
