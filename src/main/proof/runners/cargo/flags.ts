export interface CargoTest {
  /** To run in place of the person's own. */
  args: string[];
  isQuiet: boolean;
  /** The person asked for cargo's JSON messages. */
  wantsJson: boolean;
  /** The toolchain and the manifest, for other questions about the same workspace. */
  toolchain: string[];
  manifest: string[];
}

const TAKE_A_VALUE = ['--color', '--config', '-C', '-Z'];
const QUIET = ['-q', '--quiet', '--format=terse'];
const LEFT_ALONE = /^(--no-run|--list|-h|--help|--format(=(?!terse|pretty).*)?)$/;

/** Undefined unless the command is a `cargo test` that runs tests and prints them as text. */
export function parseCargoTest(given: string[], hasColour: boolean): CargoTest | undefined {
  const at = given.findIndex((arg, index) => !/^[-+]/.test(arg) && !TAKE_A_VALUE.includes(given[index - 1] ?? ''));
  if (!['test', 't'].includes(given[at] ?? '') || given.some((arg) => LEFT_ALONE.test(arg))) return undefined;
  const own = given.includes('--') ? given.slice(0, given.indexOf('--')) : given;
  const option = (flag: string): string | undefined => {
    const index = own.findIndex((arg) => arg === flag || arg.startsWith(`${flag}=`));
    return index < 0 ? undefined : (own[index]?.split(/=(.*)/)[1] ?? own[index + 1]);
  };
  const format = option('--message-format');
  if (format && !format.startsWith('json')) return undefined;

  const added = [
    ...(own.includes('--no-fail-fast') ? [] : ['--no-fail-fast']),
    ...(format ? [] : ['--message-format=json-render-diagnostics']),
    ...(hasColour && !option('--color') ? ['--color=always'] : []),
  ];
  const manifest = option('--manifest-path');
  return {
    // Quiet output names neither the tests nor their binaries.
    args: [...given.slice(0, at + 1), ...added, ...given.slice(at + 1)].filter((arg) => !QUIET.includes(arg)),
    isQuiet: given.some((arg) => QUIET.includes(arg)),
    wantsJson: Boolean(format),
    toolchain: given[0]?.startsWith('+') ? [given[0]] : [],
    manifest: manifest ? ['--manifest-path', manifest] : [],
  };
}
