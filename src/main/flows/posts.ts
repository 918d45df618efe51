// What agents post to the REST server. It is on disk, so that the window sees what another process received.
import { randomUUID } from 'node:crypto';
import { on } from 'node:events';
import { watch } from 'node:fs';
import { join } from 'node:path';
import { type Posts, postsSchema } from '../../core/api/server';
import { LIMITS } from '../../core/limits';
import { Problem } from '../../core/problem';
import { projectHome } from '../projects/project';
import { makePrivateFolder } from '../system/private-files';
import { readStored, writeStored } from '../system/stored';

const FILE = 'posts.json';
const POST_BYTES = 100_000;
/** For each kind, so that the file stays within what can be read back. The oldest posts make room. */
const KIND_BYTES = LIMITS.configBytes * 0.45;

type Post<Kind extends keyof Posts> = Posts[Kind][number];

function readPosts(home: string, project: string): Posts {
  return readStored(join(projectHome(home, project), FILE), postsSchema);
}

export function addPost<Kind extends keyof Posts>(
  home: string,
  project: string,
  kind: Kind,
  fields: Omit<Post<Kind>, 'id' | 'timestamp'>,
): Post<Kind> {
  const post = { id: randomUUID(), timestamp: new Date().toISOString(), ...fields } as Post<Kind>;
  const bytesOf = (each: object): number => Buffer.byteLength(JSON.stringify([[each]], null, 2));
  if (bytesOf(post) > POST_BYTES) throw new Problem('A notification or a decision can hold at most 100 KB.');
  const posts = readPosts(home, project);
  const all = [...posts[kind], post];
  let bytes = 0;
  const dropped = all.findLastIndex((each) => {
    bytes += bytesOf(each);
    return bytes > KIND_BYTES;
  });
  writeStored(join(projectHome(home, project), FILE), { ...posts, [kind]: all.slice(dropped + 1) });
  return post;
}

export function dismissPost(home: string, project: string, kind: keyof Posts, id: string): void {
  const posts = readPosts(home, project);
  const left = posts[kind].filter((post) => post.id !== id);
  if (left.length === posts[kind].length) throw new Problem(`None of the ${kind} has that id.`, 'not-found');
  writeStored(join(projectHome(home, project), FILE), { ...posts, [kind]: left });
}

export async function* watchPosts(home: string, project: string, signal?: AbortSignal): AsyncGenerator<Posts> {
  makePrivateFolder(projectHome(home, project));
  const watcher = watch(projectHome(home, project));
  try {
    const changes = on(watcher, 'change', { signal });
    yield readPosts(home, project);
    for await (const [, name] of changes) if (name === FILE) yield readPosts(home, project);
  } finally {
    watcher.close();
  }
}
