// Not chokidar, whose watcher comes back to life if a folder is deleted as it closes. Nothing here is asynchronous, so
// nothing can be opened after the end.
import { lstatSync, readdirSync, watch } from 'node:fs';
import { join, posix } from 'node:path';
import { attempt } from './attempt';

type Stop = () => void;

/** Tells of each path that comes, goes or is written. Paths start at `root`, with forward slashes. No link is followed. */
export function watchBelow(root: string, isWatched: (path: string) => boolean, onChange: (path: string) => void): Stop {
  let tell: typeof onChange | undefined;

  function follow(folder: string): Stop {
    /** By name. A file has nothing to stop. */
    const entries = new Map<string, Stop | undefined>();
    const enter = (name: string): void => {
      const path = posix.join(folder, name);
      const stats = isWatched(path) && attempt(() => lstatSync(join(root, path)));
      if (!stats) return;
      entries.set(name, stats.isDirectory() ? follow(path) : undefined);
      tell?.(path);
    };
    const leave = (name: string): void => {
      entries.get(name)?.();
      if (entries.delete(name)) tell?.(posix.join(folder, name));
    };
    const notice = (event: string, name: string | null): void => {
      // Windows says that a folder has changed when something in it has.
      if (!name || (event === 'change' && entries.get(name))) return;
      // A folder of the same name may be another one.
      leave(name);
      enter(name);
    };
    // Before the listing, so that nothing falls between the two.
    const watcher = attempt(() => watch(join(root, folder), notice).on('error', () => undefined));
    for (const name of attempt(() => readdirSync(join(root, folder))) ?? []) enter(name);
    return () => {
      watcher?.close();
      for (const name of entries.keys()) leave(name);
    };
  }

  const stop = follow('');
  tell = onChange;
  return () => {
    tell = undefined;
    stop();
  };
}
