import { win32 } from 'node:path';
import type { Environment } from '../environment';

/** Where the makers' installers put their programs. A running app is not told when they add these to the PATH. */
const USUAL_FOLDERS = [
  ['PROGRAMFILES', 'Git\\cmd'],
  ['LOCALAPPDATA', 'Programs\\Git\\cmd'],
  ['PROGRAMFILES', 'nodejs'],
  ['APPDATA', 'npm'],
  ['USERPROFILE', '.local\\bin'],
  ['LOCALAPPDATA', 'Programs\\OpenAI\\Codex\\bin'],
  ['USERPROFILE', '.pi\\agent\\bin'],
  ['LOCALAPPDATA', 'pi-node\\current'],
];

/** Windows ignores the case of a name and writes `Path`. A plain object does not, and would come to hold both. */
export function windowsEnvironment(env: Environment): Environment {
  const entries = Object.entries(env);
  const read = (wanted?: string): string | undefined => entries.find(([name]) => name.toUpperCase() === wanted)?.[1];
  const usual = USUAL_FOLDERS.flatMap(([variable, way = '']) => {
    const base = read(variable);
    return base ? win32.join(base, way) : [];
  });
  const folders = new Set([...(read('PATH')?.split(';').filter(Boolean) ?? []), ...usual]);
  const others = entries.filter(([name]) => name.toUpperCase() !== 'PATH');
  return { ...Object.fromEntries(others), PATH: [...folders].join(';') };
}
