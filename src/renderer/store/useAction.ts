import { useEffect, useState } from 'react';
import { untrustedIn } from '../../core/api/trust';
import { messageOf } from '../../core/problem';
import { toast } from '../ui/Toasts';
import { api } from './api';
import { onToolMended } from './readiness';

/** Does something for the person, and tells them if it was refused. Answers whether it was done. */
export async function attempt(act: () => Promise<unknown>): Promise<boolean> {
  try {
    await act();
    return true;
  } catch (error) {
    const message = messageOf(error);
    const project = untrustedIn(message)?.folder;
    if (!project) toast(message, 'bad');
    else {
      const trustAndRepeat = (): Promise<boolean> => attempt(() => api.repository.trust({ project }).then(act));
      toast(message, 'bad', { label: 'Trust this folder', act: trustAndRepeat });
    }
    return false;
  }
}

/** `attempt`, with a flag for the button to show while it lasts. */
export function useAction<Args extends unknown[]>(
  act: (...args: Args) => Promise<unknown>,
): { run: (...args: Args) => Promise<void>; busy: boolean } {
  const [busy, setBusy] = useState(false);
  const run = async (...args: Args): Promise<void> => {
    setBusy(true);
    await attempt(() => act(...args));
    setBusy(false);
  };
  return { run, busy };
}

/** `useAction`, for a form that shows a refusal beside what was typed. The next run clears it, as does an install. */
export function useFormAction<Args extends unknown[]>(
  act: (...args: Args) => Promise<unknown>,
): ReturnType<typeof useAction<Args>> & { refusal?: string; dismiss: () => void } {
  const [refusal, setRefusal] = useState<string>();
  const dismiss = (): void => setRefusal(undefined);
  useEffect(() => onToolMended(() => setRefusal(undefined)), []);
  const action = useAction((...args: Args) => {
    dismiss();
    return act(...args).catch((error) => setRefusal(messageOf(error)));
  });
  return { ...action, refusal, dismiss };
}
