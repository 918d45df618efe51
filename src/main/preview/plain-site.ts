// Serves a folder's files as they are, with no process.
import { createReadStream, statSync } from 'node:fs';
import type { ServerResponse } from 'node:http';
import { extname, join, normalize } from 'node:path';
import { pipeline } from 'node:stream';
import { attempt } from '../system/attempt';
import { inside, relativeWithin } from '../system/files';

/** The browser tells pictures, fonts and sounds by their content. */
const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.htm': 'text/html; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.mjs': 'text/javascript; charset=utf-8',
  '.txt': 'text/plain; charset=utf-8',
  '.json': 'application/json',
  '.xml': 'application/xml',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};
/** Such as `.git` and `.env`. */
const HIDDEN = /(^|\/)\./;

/** `folder` lies in `copy`, a real path that no link may lead out of. Nothing writes there meanwhile. */
export function servePlain(copy: string, folder: string, url: URL, response: ServerResponse): void {
  const find = (way: string): string | undefined =>
    attempt(() => {
      const path = inside(copy, join(folder, normalize(decodeURIComponent(way))));
      return !HIDDEN.test(relativeWithin(copy, path) ?? '.') && statSync(path).isFile() ? path : undefined;
    });
  const { pathname, search } = url;
  const file = pathname.endsWith('/') ? find(`${pathname}index.html`) : (find(pathname) ?? find(`${pathname}.html`));
  if (file) {
    const type = TYPES[extname(file).toLowerCase()];
    response.writeHead(200, { 'cache-control': 'no-store', ...(type && { 'content-type': type }) });
    pipeline(createReadStream(file), response, () => undefined);
  } else if (find(`${pathname}/index.html`))
    response.writeHead(302, { location: `${url.origin}${pathname}/${search}` }).end();
  else response.writeHead(404, { 'content-type': 'text/plain' }).end('The project has no such page.');
}
