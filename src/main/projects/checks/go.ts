// `./...` stops at the edge of a module, so each module has to be named.
import { posix } from 'node:path';
import { quoted } from '../../system/quoting';
import { distinct, type Folder } from '../../workspace/setup/folder';
import { modulesOf } from '../../workspace/setup/go';
import { ASIDE } from '../../workspace/setup/packages';
import { runIn } from '../../workspace/setup/shell';
import { filesNamed } from '../../workspace/setup/sources';
import type { Commands } from './types';

export function goChecks(folder: Folder): Commands {
  if (!folder.has('go.mod', 'go.work')) return {};
  const listed = distinct(modulesOf(folder)).filter((each) => each.has('go.mod') && !/^\.\./.test(folder.wayTo(each)));
  const modules = listed.length ? listed : ownModules(folder);
  if (modules.length === 0) return {};
  const go = (verb: string): string =>
    listed.length > 1
      ? `go ${verb} ${listed.map((each) => quoted(`./${posix.join(folder.wayTo(each), '...')}`)).join(' ')}`
      : modules.map((each) => runIn(folder, each, [`go ${verb} ./...`])).join(' && ');
  return { lint: go('vet'), tests: go('test'), build: go('build') };
}

/** A nested one without tests mostly pins tools, and Go fails where it finds no package. */
function ownModules(folder: Folder): Folder[] {
  const files = filesNamed(folder, /^go\.mod$|_test\.go$/);
  const ways = files.filter((file) => file.endsWith('go.mod')).map(posix.dirname);
  const isTested = (way: string): boolean => files.some((file) => file.startsWith(`${way}/`) && file.endsWith('.go'));
  const isAside = (way: string): boolean => way.split('/').some((name) => ASIDE.test(name));
  return ways.filter((way) => way === '.' || (isTested(way) && !isAside(way))).map((way) => folder.child(way));
}
