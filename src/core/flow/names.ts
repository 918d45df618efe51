/** Why a new template or flow cannot have this name, if it cannot. `builtIn` holds the names that are reserved. */
export function nameProblem(name: string, builtIn: string[] = []): string | undefined {
  if (name.length < 1 || name.length > 50) return 'A name has 1 to 50 characters.';
  if (!/^[\w-]+$/.test(name)) return 'A name can hold only letters, digits, hyphens and underscores.';
  // Two names that differ only in case are one folder on macOS and Windows.
  return builtIn.includes(name.toLowerCase()) ? `"${name}" is the name of a built-in template.` : undefined;
}

/** `name`, or else the first of its numbered forms that is not taken. */
export function numbered(name: string, joint: string, isTaken: (name: string) => boolean): string {
  let free = name;
  for (let count = 2; isTaken(free); count += 1) free = `${name}${joint}${count}`;
  return free;
}

/** An id as part of a file or branch name. Distinct ids give distinct names. */
export function safeName(id: string): string {
  return id.replace(
    /^[.-]|\.(?=\.|$|lock$)|[^\p{L}\p{N}.-]/gu,
    (character) => `_${character.codePointAt(0)?.toString(16)}_`,
  );
}
