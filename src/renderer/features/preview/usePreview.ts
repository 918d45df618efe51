import { useEffect, useState } from 'react';
import type { PreviewState, SideName } from '../../../core/api/preview';
import { api } from '../../store/api';
import { attempt } from '../../store/useAction';
import { follow } from '../../store/useStream';
import type { RunContextValue } from '../run/context';

interface Previewing {
  preview?: PreviewState;
  error?: string;
  reopen: () => void;
}

/** A preview lasts as long as the component. */
export function usePreview({ project, run }: RunContextValue['ref'], side: SideName): Previewing {
  const [preview, setPreview] = useState<PreviewState>();
  const [error, setError] = useState<string>();
  useEffect(() => {
    if (error !== undefined) return undefined;
    const fail = (message: string): void => {
      setPreview(undefined);
      setError(message);
    };
    return follow<PreviewState>((signal) => api.preview.open({ project, run }, { signal }), setPreview, fail);
  }, [project, run, error]);

  const id = preview?.id;
  useEffect(() => {
    if (id) void attempt(() => api.preview.show({ preview: id, side }));
  }, [id, side]);
  return { preview, error, reopen: () => setError(undefined) };
}
