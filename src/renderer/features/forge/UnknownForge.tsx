import type { ReactNode } from 'react';
import { api } from '../../store/api';
import { useDraft } from '../../store/drafts';
import { Notice } from '../../ui/Notice';
import { FieldForm } from './FieldForm';
import { noteForgesChanged } from './useForge';

export function UnknownForge({ project, host }: { project: string; host?: string }): ReactNode {
  if (!host) return <Notice>This project’s remote is a folder, so it has no pull requests or issues.</Notice>;
  return (
    <>
      <p className="soft prose">
        This project’s remote is on <strong>{host}</strong>, where no GitHub, Gitea or Forgejo answered.
      </p>
      <ServerAddress project={project} />
    </>
  );
}

export function ServerAddress({ project }: { project: string }): ReactNode {
  const [address, setAddress] = useDraft(`forge:address:${project}`, '');
  const link = async (): Promise<void> => {
    await api.forges.link({ project, address });
    await noteForgesChanged();
    setAddress(undefined);
  };
  return (
    <FieldForm
      label="Server address"
      placeholder="https://git.example.com"
      hint="Where you open it in a browser."
      action="Continue"
      value={address}
      onChange={setAddress}
      onSubmit={link}
    />
  );
}
