// The only way to the values of Temporal's SDK. It is too large to ship, so other files import only its types.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { SDK_VERSION, type SdkKit, sdkMissing } from '../../core/fleet/sdk';
import { Problem } from '../../core/problem';
import { appRoot, dataHome } from '../system/paths';

interface Sdk {
  client: typeof import('@temporalio/client');
  worker: typeof import('@temporalio/worker');
  activity: typeof import('@temporalio/activity');
  common: typeof import('@temporalio/common');
  workflow: typeof import('@temporalio/workflow');
}

/** The parts have to be of one copy, so a kit that is installed later does not take over. */
let inUse: string | undefined;

/** Where a kit is installed. The folder appears only once it is whole. */
export function sdkFolder(kit: SdkKit): string {
  return join(dataHome(), 'programs', `temporal-${kit}-${SDK_VERSION}`);
}

/** A checkout has the SDK among its own packages. Folders above ours are not searched: theirs may be any version. */
function rootOf(part: keyof Sdk): string | undefined {
  return [inUse, appRoot, sdkFolder('worker'), sdkFolder('client')].find(
    (root) => root && existsSync(join(root, 'node_modules', '@temporalio', part, 'package.json')),
  );
}

export function hasSdk(kit: SdkKit): boolean {
  return rootOf(kit) !== undefined;
}

/** Refuses with a `Problem` where that part is not installed. */
export async function loadSdk<Part extends keyof Sdk>(part: Part): Promise<Sdk[Part]> {
  const root = rootOf(part);
  if (!root) throw new Problem(sdkMissing(part === 'client' || part === 'common' ? 'client' : 'worker'));
  inUse = root;
  return createRequire(join(root, 'package.json'))(`@temporalio/${part}`);
}
