import { getDraft, setDraft } from '../../store/drafts';

const keyOf = (run: string): string => `awaited:${run}`;

/** Once this run is done, the person is taken on to what it made, even after a restart. Gives the id back. */
export function awaitRun(run: string): string {
  setDraft(keyOf(run), true);
  return run;
}

export function isAwaited(run: string): boolean {
  return getDraft(keyOf(run)) === true;
}

export function stopAwaiting(run: string): void {
  setDraft(keyOf(run), undefined);
}
