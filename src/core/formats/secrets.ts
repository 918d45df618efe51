// Which values count as secrets.

type Variables = Record<string, string | undefined>;

const SECRET_NAME =
  /(KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIAL|COOKIE)S?(_|\d*$)|(^|_)(PASS|PAT|DSN)(_|$)|_(AUTH|AUTHORIZATION|PWD|HEADERS|WEBHOOK)$/i;
/** These say where a secret is, or what it is like. The last is a model's limit. */
const ONLY_DESCRIBES = /_(FILE|PATH|DIR|URL|DOMAIN|HOST|NAME|TYPE)$|^GIT_CONFIG_KEY_|MAX_\w*TOKENS$/i;
const PASSWORD_IN_URL = /:\/\/[^\s/:@]*:([^\s/@]+)@/g;
/** Words, names and versions seldom change between small letters, capitals and digits. Random text does all the time. */
const CHANGE_OF_KIND = /[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[a-zA-Z])/g;
const RANDOM = { length: 16, changes: 5, unbroken: /[a-z\d]{28}/i };
const SHORTEST_WHEN_STRICT = 8;

/** The values of the variables whose names look secret, and the password of any address. */
export function secretsOfEnvironment(env: Variables): string[] {
  return Object.entries(env).flatMap(([name, value = '']) => [
    ...(SECRET_NAME.test(name) && !ONLY_DESCRIBES.test(name) ? [value] : []),
    ...[...value.matchAll(PASSWORD_IN_URL)].map((match) => match[1] ?? ''),
  ]);
}

/** A `.env` file is kept out of the repository for a reason, so a random value counts under any name. If strict, any value does. */
export function secretsOfEnvFile(variables: Variables, isStrict: boolean): string[] {
  const values = Object.values(variables).map((value = '') => value);
  const counts = (value: string): boolean => (isStrict && value.length >= SHORTEST_WHEN_STRICT) || looksRandom(value);
  return [...values.filter(counts), ...secretsOfEnvironment(variables)];
}

function looksRandom(value: string): boolean {
  const isMixed = (word: string): boolean => (word.match(CHANGE_OF_KIND)?.length ?? 0) >= RANDOM.changes;
  return RANDOM.unbroken.test(value) || value.split(/\s/).some((word) => word.length >= RANDOM.length && isMixed(word));
}
