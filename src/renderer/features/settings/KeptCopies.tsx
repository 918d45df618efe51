import { useQuery } from '@tanstack/react-query';
import { Eraser } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '../../store/api';
import { overwrite, queries } from '../../store/queries';
import { attempt } from '../../store/useAction';
import { Button } from '../../ui/Button';
import { Failed, Loading } from '../../ui/Placeholder';
import { toast } from '../../ui/Toasts';
import { byteWords } from '../../ui/words';
import { SavedField } from './SavedField';

const GIGABYTE = 1e9;

function refuse(text: string): string | undefined {
  return /^\s*\d{1,6}(\.\d+)?\s*(GB)?\s*$/i.test(text) ? undefined : 'Write a number of gigabytes, such as 20 GB.';
}

/** The room that kept worktrees take, and the most that they may. */
export function KeptCopies({ project, onSaved }: { project: string; onSaved: () => void }): ReactNode {
  const copies = queries.worktrees.read.queryOptions({ input: { project } });
  const { data, error, refetch } = useQuery(copies);
  const clear = async (): Promise<void> => {
    const left = await api.worktrees.clear({ project });
    overwrite(copies.queryKey, left);
    if (left.totalBytes > 0) toast('The copies of a project in which a run is going were kept.');
  };
  if (error) return <Failed title="The kept copies could not be measured" message={error.message} onRetry={refetch} />;
  if (!data) return <Loading>Measuring the kept copies…</Loading>;

  const { count, bytes, totalBytes, capBytes } = data;
  const setCap = (text: string): Promise<boolean> =>
    attempt(async () => {
      overwrite(
        copies.queryKey,
        await api.worktrees.setCap({ project, capBytes: Math.round(Number.parseFloat(text) * GIGABYTE) }),
      );
      onSaved();
    });
  return (
    <div className="settings-grid">
      <section className="field kept-copies" aria-label="Kept copies">
        <h3>Kept copies</h3>
        <div className="row">
          <span className="grow">
            {count > 0 ? `${count} of this project, ${byteWords(bytes)}` : 'None of this project'}
            {totalBytes > bytes && <span className="faint"> · {byteWords(totalBytes)} in all</span>}
          </span>
          <Button icon={Eraser} disabled={totalBytes === 0} act={clear}>
            Clear
          </Button>
        </div>
        <p className="faint">Clearing is for every project, and loses no work. The next run sets up again.</p>
      </section>
      <SavedField
        draftKey="worktreeCap"
        label="Most room for kept copies"
        hint="For all projects together. Those used longest ago go first."
        value={`${capBytes / GIGABYTE} GB`}
        refuse={refuse}
        onSave={setCap}
      />
    </div>
  );
}
