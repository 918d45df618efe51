// Apart from the dialog, which Home starts without.
import { create, type StoreApi, type UseBoundStore } from 'zustand';

export const useCloning: UseBoundStore<StoreApi<{ isOpen: boolean }>> = create(() => ({ isOpen: false as boolean }));

export function showClone(): void {
  useCloning.setState({ isOpen: true });
}
