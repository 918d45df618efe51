import { Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Trashed } from '../../../core/api/trash';
import { api } from '../../store/api';
import { useLiveQuery } from '../../store/flowChanges';
import { showFlow } from '../../store/navigation';
import { queries } from '../../store/queries';
import { attempt } from '../../store/useAction';
import { QuietButton } from '../../ui/Button';
import { Few } from '../../ui/Few';
import { Section } from '../../ui/Page';
import { toast } from '../../ui/Toasts';
import { agoWords } from '../../ui/words';

function restore(project: string, { id, kind, name }: Trashed): Promise<boolean> {
  return attempt(async () => {
    const restored = await api.trash.restore({ project, id });
    if (restored !== name) toast(`Its name was taken, so it is back as ${restored}.`);
    if (kind === 'flow') showFlow(project, restored);
  });
}

export function offerUndo(project: string, trashed: Trashed): void {
  toast(`${trashed.name} was deleted.`, 'info', { label: 'Undo', act: () => restore(project, trashed) });
}

/** The way back that stays after the offer to undo has passed. */
export function RecentlyDeleted({ project, kind }: { project: string; kind: Trashed['kind'] }): ReactNode {
  const { data } = useLiveQuery(queries.trash.list.queryOptions({ input: { project } }));
  const rows = data?.filter((each) => each.kind === kind) ?? [];
  if (rows.length === 0) return null;
  return (
    <Section title={`Deleted ${kind}s`}>
      <Few rows={rows} first={3}>
        {(trashed) => (
          <div key={trashed.id} className="row">
            <span className="truncate">{trashed.name}</span>
            <span className="faint grow">
              {[trashed.forAllProjects && 'for all projects', trashed.note, agoWords(trashed.deletedAt)]
                .filter(Boolean)
                .join(', ')}
            </span>
            <QuietButton icon={Undo2} aria-label={`Restore ${trashed.name}`} onClick={() => restore(project, trashed)}>
              Restore
            </QuietButton>
          </div>
        )}
      </Few>
    </Section>
  );
}
