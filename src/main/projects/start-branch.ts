import { NO_BRANCH } from '../../core/api/no-branch';
import type { Checkout } from '../system/git/git';
import { inspectRepository } from '../system/git/inspect';
import { branchHere, listRefs } from '../system/git/refs';

/** Puts a project that is on no branch on a new one, and leaves any other as it is. */
export async function startBranch(checkout: Checkout): Promise<void> {
  if ((await inspectRepository(checkout)).obstacle !== NO_BRANCH) return;
  const taken = [...(await listRefs(checkout, ['refs/heads'])).keys()].map((name) => name.split('/')[2]?.toLowerCase());
  let number = 1;
  while (taken.includes(`work-${number}`)) number += 1;
  await branchHere(checkout, `work-${number}`);
}
