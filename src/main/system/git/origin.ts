import { type Checkout, git } from './git';

/** False outside a repository, or if there is one already. */
export async function addOrigin(checkout: Checkout, address: string): Promise<boolean> {
  return (await git(checkout, ['remote', 'add', '--', 'origin', address], { expect: [3, 128] })).code === 0;
}

export async function removeOrigin(checkout: Checkout): Promise<void> {
  await git(checkout, ['remote', 'remove', 'origin']);
}
