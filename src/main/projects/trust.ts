import { Problem } from '../../core/problem';
import { addSafeDirectory } from '../system/git/config';
import { type Checkout, GitError } from '../system/git/git';
import { inspectRepository } from '../system/git/inspect';

/** Adds the one repository that git refuses here to the person's `safe.directory`. */
export async function trustRepository(checkout: Checkout): Promise<void> {
  const { untrusted } = await inspectRepository(checkout);
  if (untrusted === undefined) return;
  try {
    await addSafeDirectory(checkout.env, untrusted);
  } catch (error) {
    throw error instanceof GitError ? new Problem(`Your git settings could not be saved: ${error.output}`) : error;
  }
}
