import { useCallback } from 'react';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { useShallow } from 'zustand/react/shallow';

const useDrafts = create<Record<string, unknown>>()(persist(() => ({}), { name: 'drafts' }));

/** `undefined` forgets the draft. */
export function setDraft(key: string, value: unknown): void {
  useDrafts.setState({ [key]: value });
}

export function getDraft<Value>(key: string): Value | undefined {
  return useDrafts.getState()[key] as Value | undefined;
}

/** Every draft whose key begins so, by the rest of its key. */
export function useDraftsUnder<Value>(prefix: string): Record<string, Value> {
  const pick = (drafts: Record<string, unknown>): Record<string, Value> =>
    Object.fromEntries(
      Object.entries(drafts).flatMap(([key, value]) =>
        key.startsWith(prefix) && value !== undefined ? [[key.slice(prefix.length), value as Value]] : [],
      ),
    );
  return useDrafts(useShallow(pick));
}

/** Like `useState`, for unsaved input that has to survive navigation and a restart. */
export function useDraft<Value>(key: string, initial: Value): [Value, (value: Value | undefined) => void] {
  const draft = useDrafts((drafts) => drafts[key]) as Value | undefined;
  return [draft ?? initial, useCallback((value) => setDraft(key, value), [key])];
}
