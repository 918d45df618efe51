/** The global through which Vitest's main class is handed to the preload. */
export const HAND_OVER = 'ralph-studio.vitest';

export interface Loaded {
  source?: string | ArrayBuffer | NodeJS.TypedArray | null;
}

/** Vitest exports neither its class nor its instance, so the module that has the class gains a last line. */
export function withHandOver(url: string, loaded: Loaded): Loaded {
  if (!/\/vitest\/dist\//.test(url) || !loaded.source) return loaded;
  const source = typeof loaded.source === 'string' ? loaded.source : new TextDecoder().decode(loaded.source);
  if (!/^(class Vitest|var Vitest = class) \{/m.test(source)) return loaded;
  return { ...loaded, source: `${source}\n;globalThis[Symbol.for('${HAND_OVER}')]?.(Vitest);` };
}
