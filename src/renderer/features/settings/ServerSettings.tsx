import { type ReactNode, useState } from 'react';
import type { ServerState, ServerSettings as Settings } from '../../../core/api/server';
import { api } from '../../store/api';
import { attempt } from '../../store/useAction';
import { useStream } from '../../store/useStream';
import { Button } from '../../ui/Button';
import { CopyButton } from '../../ui/CopyButton';
import { Checkbox, TextField } from '../../ui/Field';
import { Notice } from '../../ui/Notice';
import { Code } from '../../ui/Output';
import { Loading } from '../../ui/Placeholder';
import { folderName } from '../../ui/words';
import { SavedField } from './SavedField';

const watchServer = (signal: AbortSignal): Promise<AsyncIterable<ServerState>> =>
  api.server.watch(undefined, { signal });

function portProblem(text: string): string | undefined {
  return /^\d{1,5}$/.test(text.trim()) && Number(text) <= 65_535 ? undefined : 'A port is a whole number up to 65535.';
}

export function ServerSettings(): ReactNode {
  const { data, error } = useStream(watchServer);
  // Leaving the port field for the switch makes two changes at once, and the second has to build on the first.
  const [chosen, setChosen] = useState<Settings>();
  if (error) return <Notice tone="bad">{error}</Notice>;
  if (!data) return <Loading />;
  const { url, project, problem, token } = data;
  const { enabled, port } = chosen ?? data;

  const configure = async (change: Partial<Settings>): Promise<boolean> => {
    const settings = { enabled, port, ...change };
    setChosen(settings);
    const isSaved = await attempt(() => api.server.configure(settings));
    if (!isSaved) setChosen(undefined);
    return isSaved;
  };
  const again = (
    <Button size="small" onClick={() => configure({})}>
      Try again
    </Button>
  );
  return (
    <>
      <Checkbox
        label="Serve the REST API"
        hint="It is for your own programs on this computer. It also runs while a classic loop does, whose agents post to it."
        checked={enabled}
        onChange={(enabled) => configure({ enabled })}
      />
      {problem && (
        <Notice tone="bad" action={again}>
          {problem}
        </Notice>
      )}
      {url && (
        <p>
          Serving {project && `${folderName(project)} `}at <Code>{url}</Code>
        </p>
      )}
      <div className="settings-grid">
        <SavedField
          draftKey="server-port"
          label="Port"
          value={String(port)}
          hint="0 takes any free port."
          refuse={portProblem}
          onSave={(text) => configure({ port: Number(text) })}
        />
        <div className="settings-token">
          <TextField
            label="Token"
            type="password"
            readOnly
            value={token}
            hint="Needed to start, stop or answer a run, and by other users. On Windows every change needs it. It is new each time Ralph Studio starts."
          />
          <CopyButton label="Copy the token" text={token} />
        </div>
      </div>
    </>
  );
}
