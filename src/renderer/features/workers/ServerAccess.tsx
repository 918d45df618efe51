import { useQuery } from '@tanstack/react-query';
import { FolderOpen } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import type { KeyPlace } from '../../../core/api/loop';
import type { Project } from '../../../core/api/models';
import type { ServerSettings } from '../../../core/fleet/server';
import { api, desktop } from '../../store/api';
import { overwrite, queries } from '../../store/queries';
import { attempt } from '../../store/useAction';
import { Button } from '../../ui/Button';
import { Disclosure } from '../../ui/Disclosure';
import { Checkbox, TextField } from '../../ui/Field';
import { Notice } from '../../ui/Notice';
import { Loading } from '../../ui/Placeholder';
import { listWords } from '../../ui/words';
import { SavedField } from '../settings/SavedField';
import { LibraryNotice } from './LibraryNotice';
import { WorkersTest } from './WorkersTest';
import './workers.css';

const KEY_PLACES: Record<KeyPlace, string> = {
  none: 'If the server asks for one.',
  saved: 'A key is saved for this server, encrypted.',
  memory: 'This computer has no keychain, so the key is kept only until you quit.',
  environment: 'The key in TEMPORAL_API_KEY is used.',
};
const FILES = [
  ['caPath', 'Authority’s certificate', 'For a server whose certificate no public authority signed.'],
  ['certificatePath', 'Client certificate', 'If the server asks who you are by certificate.'],
  ['certificateKeyPath', 'Client certificate’s key', 'Agents and checks in the sandbox cannot read it.'],
] as const;

interface ServerAccessProps {
  address: string;
  project: Project;
  onSaved: () => void;
}

/** What holds for one Temporal server, in every project that uses it. */
export function ServerAccess({ address, project, onSaved }: ServerAccessProps): ReactNode {
  const query = queries.workers.server.queryOptions({ input: { address } });
  const { data, error, refetch } = useQuery({ ...query, refetchOnWindowFocus: true });
  // Not a draft: those are written to disk as they are.
  const [typedKey, setTypedKey] = useState('');
  const [changes, setChanges] = useState(0);
  // Leaving a field saves it, so the next change or a test has to wait for that.
  const saving = useRef<Promise<unknown>>(Promise.resolve());
  if (error)
    return (
      <Notice tone="bad" action={<Button onClick={() => refetch()}>Try again</Button>}>
        {error.message}
      </Notice>
    );
  if (!data) return <Loading />;

  const save = (change: Partial<ServerSettings>, key?: string): Promise<boolean> => {
    const keep = async (): Promise<void> => {
      const settings = { ...(await api.workers.server({ address })).settings, ...change };
      overwrite(query.queryKey, await api.workers.configure({ address, settings, key }));
      onSaved();
    };
    const saved = saving.current.then(() => attempt(keep));
    saving.current = saved;
    setChanges((count) => count + 1);
    return saved;
  };
  const saveKey = async (): Promise<void> => {
    if (typedKey.trim() && (await save({}, typedKey))) setTypedKey('');
  };
  const field = (name: Exclude<keyof ServerSettings, 'tls'>, label: string, hint: string): ReactNode => (
    <SavedField
      draftKey={`temporal:${address}:${name}`}
      label={label}
      hint={hint}
      value={data.settings[name]}
      onSave={(text) => save({ [name]: text })}
    />
  );
  const choose = async (name: keyof ServerSettings): Promise<unknown> => {
    const picked = await desktop.pickFile(project.path);
    return picked && save({ [name]: picked.path });
  };
  const { settings, key, variables, library } = data;
  const isKept = key === 'saved' || key === 'memory';
  const hasCertificates = Boolean(settings.serverName) || FILES.some(([name]) => settings[name]);
  const isImplied = key !== 'none' || hasCertificates;
  return (
    <>
      <div className="settings-grid">
        {field('namespace', 'Namespace', 'Leave it empty for the server’s default one.')}
        <div className="workers-field">
          <TextField
            label="Temporal API key"
            type="password"
            autoComplete="off"
            placeholder={isKept ? '••••••••••••' : undefined}
            hint={KEY_PLACES[key]}
            value={typedKey}
            onChange={setTypedKey}
            onBlur={saveKey}
            onKeyDown={(event) => event.key === 'Enter' && saveKey()}
          />
          {isKept && (
            <Button aria-label="Forget the Temporal API key" act={() => save({}, '')}>
              Forget
            </Button>
          )}
        </div>
      </div>
      <Checkbox
        label="Encrypt the connection (TLS)"
        hint={isImplied ? 'A key or a certificate always switches it on.' : 'The server has to offer it.'}
        checked={settings.tls || isImplied}
        disabled={isImplied}
        onChange={(tls) => {
          overwrite(query.queryKey, { ...data, settings: { ...settings, tls } });
          void save({ tls }).then(() => refetch());
        }}
      />
      <Disclosure line="Certificates" startsOpen={hasCertificates}>
        <div className="settings-grid">
          {FILES.map(([name, label, hint]) => (
            <div key={name} className="workers-field">
              {field(name, label, hint)}
              <Button icon={FolderOpen} aria-label={`Choose the ${label.toLowerCase()}`} act={() => choose(name)}>
                Choose
              </Button>
            </div>
          ))}
          {field('serverName', 'Server name', 'If its certificate is for another name than the address.')}
        </div>
      </Disclosure>
      {variables.length > 0 && (
        <Notice>{`Your environment sets ${listWords(variables)}, which counts before what is given here.`}</Notice>
      )}
      {library === 'installed' ? (
        <WorkersTest address={address} settings={project.settings} changes={changes} saved={() => saving.current} />
      ) : (
        <LibraryNotice lacksNpm={library === 'lacks-npm'} onInstalled={refetch} />
      )}
    </>
  );
}
