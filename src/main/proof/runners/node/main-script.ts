import { resolve } from 'node:path';
import { quietly } from '../hook/tell';

const hasTestFlag = process.execArgv.includes('--test');
const given = hasTestFlag ? undefined : process.argv[1];

export const runsAllTestFiles: boolean =
  hasTestFlag && /test-isolation[= ]none/.test(`${process.execArgv.join(' ')} ${process.env.NODE_OPTIONS}`);
/** `node --test` itself, which has no inspector and runs none of the project. */
export const startsTestFiles: boolean = hasTestFlag && !runsAllTestFiles;

/** The real path, or nothing for `node -e` and `node --test`. */
export const mainScript: string = (given && quietly(() => require.resolve(resolve(given)))) || '';

export function isDependency(path: string): boolean {
  return /[\\/](node_modules|\.yarn)[\\/]/.test(path);
}

/** Whether the main script belongs to one of these packages. */
export function isRunning(...packages: string[]): boolean {
  const path = mainScript.replace(/\\/g, '/');
  return packages.some((name) => path.includes(`/node_modules/${name}/`));
}
