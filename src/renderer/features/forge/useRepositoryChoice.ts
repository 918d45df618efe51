import { useDraft } from '../../store/drafts';

interface Chosen {
  way: 'list' | 'address';
  /** The address of the forge whose repositories are listed. Empty while another one is being asked for. */
  site?: string;
  picked: string;
  typed: string;
}

export interface RepositoryChoice extends Chosen {
  /** Of the repository. Empty until there is one. */
  address: string;
  change: (change: Partial<Chosen>) => void;
  forget: () => void;
}

const NOTHING: Chosen = { way: 'list', picked: '', typed: '' };

export function useRepositoryChoice(draftKey: string, onChange: () => void): RepositoryChoice {
  const [draft, setDraft] = useDraft(draftKey, NOTHING);
  const change = (changed: Partial<Chosen>): void => {
    const next = { ...draft, ...changed };
    // A draft is written to disk as it is, and a pasted address may hold a token.
    setDraft({ ...next, typed: next.typed.replace(/^(\s*https?:\/\/)[^/]*@/i, '$1') });
    onChange();
  };
  const address = draft.way === 'list' ? draft.picked : draft.typed.trim();
  return { ...draft, address, change, forget: () => setDraft({ ...draft, picked: '', typed: '' }) };
}
