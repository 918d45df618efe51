import type { ReactNode } from 'react';
import { ADDRESS_ADVICE, remoteRefusal, serverAddress } from '../../../core/fleet/server';
import { Notice } from '../../ui/Notice';
import { ServerAccess } from '../workers/ServerAccess';
import { SavedField } from './SavedField';
import type { SettingsProps } from './useSettings';

export function WorkerSettings({ project, save, onSaved }: SettingsProps & { onSaved: () => void }): ReactNode {
  const { workers, workersRemote } = project.settings;
  return (
    <>
      <div className="settings-grid">
        <SavedField
          draftKey={`workers:${project.path}`}
          label="Temporal server"
          placeholder="temporal.example.com:7233"
          hint="Leave it empty to work on this computer."
          value={workers}
          refuse={(text) => (text.trim() && !serverAddress(text) ? ADDRESS_ADVICE : undefined)}
          onSave={(text) => save({ workers: text })}
        />
        {workers && (
          <SavedField
            draftKey={`workers-remote:${project.path}`}
            label="Shared repository"
            placeholder="The project’s own"
            hint="The work travels through it, so this computer and every worker must be able to write to it."
            value={workersRemote}
            refuse={remoteRefusal}
            onSave={(text) => save({ workersRemote: text })}
          />
        )}
      </div>
      <Notice tone={workers ? 'attention' : 'info'}>
        Whoever can submit to the server’s queue can run code on the workers. The server also sees your tasks and what
        agents print.
      </Notice>
      {workers && <ServerAccess key={workers} address={workers} project={project} onSaved={onSaved} />}
    </>
  );
}
