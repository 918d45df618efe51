import type { KeyPlace } from '../../core/api/loop';
import { Problem } from '../../core/problem';
import type { SecretStore } from '../system/secret-store';

/** The person's key to Linear: the one that they gave the window, or else `LINEAR_API_KEY`. */
export class LinearKey {
  fromEnvironment: string | undefined = process.env.LINEAR_API_KEY;

  constructor(private readonly secrets: SecretStore) {}

  place(): KeyPlace {
    return this.secrets.linear()?.place ?? (this.fromEnvironment?.trim() ? 'environment' : 'none');
  }

  keep(given: string): KeyPlace {
    this.secrets.keepLinear(checked(given));
    return this.place();
  }

  /** `where` is the place in the window at which the person can give one. */
  read(where = 'under Options'): string {
    const kept = this.secrets.linear();
    const key = kept ? kept.read() : checked(this.fromEnvironment ?? '');
    if (key) return key;
    if (kept) throw new Problem(`The saved Linear key cannot be unlocked. Forget it ${where}, and enter it again.`);
    const remedy = this.secrets.isInWindow ? `Enter one ${where}` : 'Set LINEAR_API_KEY to one';
    throw new Problem(`Linear needs a personal API key. ${remedy}: Linear makes them in its security settings.`);
  }
}

/** The error for a header that cannot be sent would quote the key. */
function checked(given: string): string {
  const key = given.trim();
  if (/[^!-~]/.test(key)) throw new Problem('The Linear key holds a space or an unusual character. Copy it again.');
  return key;
}
