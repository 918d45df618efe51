import type { ReactNode } from 'react';
import { queryName, type TrackerKind } from '../../../core/formats/tasks/issues/query';
import { useDraft } from '../../store/drafts';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { optionsOf, Select, TextField } from '../../ui/Field';
import { useForge } from '../forge/useForge';
import { TrackerSignIn } from './TrackerSignIn';

const KINDS: [TrackerKind, string][] = [
  ['github', 'GitHub'],
  ['gitea', 'Gitea or Forgejo'],
  ['linear', 'Linear'],
];

interface TrackerDialogProps {
  project: string;
  onOpen: (source: string) => void;
  onClose: () => void;
}

export function TrackerDialog({ project, onOpen, onClose }: TrackerDialogProps): ReactNode {
  const forge = useForge(project).data;
  const [draft, setDraft] = useDraft<{ kind?: TrackerKind; name: string }>(`tracker:${project}`, { name: '' });
  const own = forge?.state === 'found' ? forge.site.kind : undefined;
  const kinds = KINDS.filter(([each]) => each === 'linear' || each === (own ?? each));
  const kind = draft.kind === 'linear' ? draft.kind : (own ?? draft.kind ?? 'github');
  const name = draft.name.trim();
  const open = (): void => {
    if (name) onOpen(queryName({ kind, name }));
  };
  return (
    <Dialog title="Tasks from a tracker" onClose={onClose}>
      <div className="stack">
        <Select label="Tracker" value={kind} onChange={(each) => setDraft({ ...draft, kind: each as TrackerKind })}>
          {optionsOf(kinds)}
        </Select>
        <TextField
          autoFocus
          label={kind === 'linear' ? 'Project' : 'Label'}
          hint={
            kind === 'linear'
              ? 'Its name or its address. Each of its open issues is a task.'
              : 'Each open issue with this label is a task, if somebody with write access put the label on.'
          }
          maxLength={300}
          value={draft.name}
          onChange={(given) => setDraft({ ...draft, name: given })}
          onKeyDown={({ key }) => key === 'Enter' && open()}
        />
        <TrackerSignIn project={project} kind={kind} />
        <div className="dialog-actions">
          <Button onClick={onClose}>Cancel</Button>
          <Button variant="primary" disabled={!name} onClick={open}>
            Show the issues
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
