// The steps that a case is written in. One that finds nothing to change throws, so that no case is empty by mistake.
import assert from 'node:assert/strict';

export type Files = Record<string, string>;
export type Edit = (files: Files) => Files;

export function edited(files: Files, edits: Edit[] = []): Files {
  return edits.reduce((now, edit) => edit(now), files);
}

function textOf(files: Files, path: string): string {
  return files[path] ?? assert.fail(`There is no ${path}`);
}

export function put(path: string, text: string): Edit {
  return (files) => ({ ...files, [path]: text });
}

export function remove(path: string): Edit {
  return (files) => {
    textOf(files, path);
    return Object.fromEntries(Object.entries(files).filter(([name]) => name !== path));
  };
}

export function move(from: string, to: string): Edit {
  return (files) => edited(files, [put(to, textOf(files, from)), remove(from)]);
}

export function append(path: string, text: string): Edit {
  return (files) => ({ ...files, [path]: textOf(files, path) + text });
}

export function swap(path: string, from: string | RegExp, to: string): Edit {
  return (files) => {
    const text = textOf(files, path).replace(from, to);
    assert.notEqual(text, files[path], `${path} has no ${from}`);
    return { ...files, [path]: text };
  };
}

export function prepend(path: string, text: string): Edit {
  return swap(path, /^/, text);
}

/** Sets keys of a package.json, which need not be there yet. */
export function manifest(keys: object, path = 'package.json'): Edit {
  return (files) => ({ ...files, [path]: JSON.stringify({ ...JSON.parse(files[path] ?? '{}'), ...keys }, null, 2) });
}

export function testScript(test: string, path?: string): Edit {
  return manifest({ scripts: { test } }, path);
}
