// Git refuses a repository that belongs to another user, unless the person's `safe.directory` names it.
import { untrustedWords } from '../../../core/api/trust';
import { Problem } from '../../../core/problem';

/** The one part of git's refusal that is the same in every language. */
const REMEDY = '\tgit config --global --add safe.directory ';

export class UntrustedRepository extends Problem {
  /** As `safe.directory` has to name it. */
  readonly folder: string;

  constructor(quoted: string) {
    const folder = quoted.startsWith("'") ? quoted.replace(/'([^']*)'|\\(.)/gs, '$1$2') : quoted;
    super(untrustedWords(folder));
    this.folder = folder;
  }
}

export function refusalIn(stderr: string): UntrustedRepository | undefined {
  const at = stderr.lastIndexOf(REMEDY);
  return at < 0 ? undefined : new UntrustedRepository(stderr.slice(at + REMEDY.length).replace(/\r?\n$/, ''));
}
