import type { ReactNode } from 'react';
import type { SideState } from '../../../core/api/preview';
import { type Permit, permitWords } from '../../../core/run/permits';
import { api } from '../../store/api';
import { Button } from '../../ui/Button';
import { Notice } from '../../ui/Notice';
import { useRunContext } from '../run/context';

export function PreviewNotices({ id, state }: { id: string; state: SideState }): ReactNode {
  const { project } = useRunContext().ref;
  const { note, sandboxLack, blocked, ledTo } = state;
  const allow = (permit: Permit): Promise<unknown> => api.preview.allow({ project, preview: id, permit });
  return (
    <>
      {note && <Notice>{note}</Notice>}
      {sandboxLack && <Notice tone="attention">This app is not in a sandbox, so it can do all that you can.</Notice>}
      {blocked.map((permit) => (
        <Notice
          key={permitWords(permit)}
          tone="attention"
          action={
            <Button size="small" title={`Allow ${permitWords(permit)}`} act={() => allow(permit)}>
              Allow for this project
            </Button>
          }
        >
          The app was kept from {permitWords(permit)}.
        </Notice>
      ))}
      {ledTo && <Notice>A preview stays in the app, so it did not open {ledTo}</Notice>}
    </>
  );
}
