import { useQuery } from '@tanstack/react-query';
import { type FormEvent, type ReactNode, useState } from 'react';
import type { Project } from '../../../core/api/models';
import { type Author, authorSchema } from '../../../core/api/welcome';
import { api } from '../../store/api';
import { useDraft } from '../../store/drafts';
import { queries } from '../../store/queries';
import { useFormAction } from '../../store/useAction';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Checkbox, TextField } from '../../ui/Field';
import { Notice } from '../../ui/Notice';

/** Asks for the name and email that commits carry. */
export function AuthorButton({ project, onRecheck }: { project: Project; onRecheck: () => void }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const close = (): void => {
    setOpen(false);
    onRecheck();
  };
  return (
    <>
      <Button size="small" onClick={() => setOpen(true)}>
        Use my name…
      </Button>
      {isOpen && <AuthorDialog project={project.path} onClose={close} />}
    </>
  );
}

function AuthorDialog({ project, onClose }: { project: string; onClose: () => void }): ReactNode {
  const known = useQuery(queries.repository.author.queryOptions({ input: { project } })).data;
  const [typed, setTyped] = useDraft<Partial<Author>>('author', {});
  const [isEverywhere, setEverywhere] = useState(true);
  const [wasTried, setTried] = useState(false);
  const author = { name: '', email: '', ...known, ...typed };
  const issues = authorSchema.safeParse(author).error?.issues ?? [];

  const { run, busy, refusal } = useFormAction(async () => {
    await api.repository.introduce({ project, ...author, isEverywhere });
    setTyped(undefined);
    onClose();
  });
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    setTried(true);
    if (issues.length === 0) void run();
  };
  const field = (key: keyof Author, label: string): ReactNode => (
    <TextField
      label={label}
      autoFocus={key === 'name'}
      value={author[key]}
      error={wasTried ? issues.find(({ path }) => path[0] === key)?.message : undefined}
      onChange={(value) => setTyped({ ...typed, [key]: value })}
    />
  );

  return (
    <Dialog title="Your name on commits" onClose={onClose}>
      <form className="stack" onSubmit={submit}>
        <p className="soft">
          Each finished task is saved as a commit, which says whose it is. Anyone with whom you share the project can
          see this.
        </p>
        {field('name', 'Name')}
        {field('email', 'Email')}
        <Checkbox
          label="Use them for all my projects on this computer"
          checked={isEverywhere}
          onChange={setEverywhere}
        />
        {refusal && <Notice tone="bad">{refusal}</Notice>}
        <div className="dialog-actions">
          <Button onClick={onClose}>Not now</Button>
          <Button type="submit" variant="primary" busy={busy}>
            Save
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
