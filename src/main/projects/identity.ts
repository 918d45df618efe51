import type { Author } from '../../core/api/welcome';
import { Problem } from '../../core/problem';
import { knowsIdentity, saveAuthor } from '../system/git/config';
import { type Checkout, GitError } from '../system/git/git';

/** Has commits signed with this name and email from now on. */
export async function introduce(checkout: Checkout, author: Author, isEverywhere: boolean): Promise<void> {
  try {
    if (isEverywhere) await saveAuthor(checkout, author, 'global');
    // An empty value in the repository's own settings hides the person's.
    if (!isEverywhere || !(await knowsIdentity(checkout))) await saveAuthor(checkout, author, 'local');
  } catch (error) {
    throw error instanceof GitError ? new Problem(`Your git settings could not be saved: ${error.output}`) : error;
  }
}
