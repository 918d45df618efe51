import { create, type StoreApi, type UseBoundStore } from 'zustand';

/** The computer that is being connected to. Without a name it goes by its address. */
export interface Target {
  host: string;
  name?: string;
}

export const useAdding: UseBoundStore<StoreApi<{ isOpen: boolean; target?: Target }>> = create(() => ({
  isOpen: false as boolean,
}));

/** With a target, it goes straight to what that computer needs. */
export function showAddComputer(target?: Target): void {
  useAdding.setState({ isOpen: true, target });
}

export function closeAddComputer(): void {
  useAdding.setState({ isOpen: false, target: undefined });
}
