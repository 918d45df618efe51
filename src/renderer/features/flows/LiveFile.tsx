import { Pencil } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { FileText, FlowFileEntry } from '../../../core/api/flows';
import { api } from '../../store/api';
import { useDraft } from '../../store/drafts';
import { useLiveQuery } from '../../store/flowChanges';
import { overwrite, queries } from '../../store/queries';
import { useFormAction } from '../../store/useAction';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Notice } from '../../ui/Notice';
import { Output } from '../../ui/Output';
import { Failed, Loading } from '../../ui/Placeholder';
import { toast } from '../../ui/Toasts';
import { FileActions } from '../files/FileActions';
import { FileContent } from './FileBrowser';
import type { FlowRef } from './inputs';

/** `version` is that of the text which the edit began from. */
type Edit = Omit<FileText, 'path'>;

const REWRITE_MS = 10;

/** A file that is being rewritten is empty for a moment. Showing that would flicker, and lose the reader's place. */
async function readWhole(ref: FlowRef & { path: string }): Promise<FileText> {
  const file = await api.flows.read(ref);
  if (file.content) return file;
  await new Promise((resolve) => setTimeout(resolve, REWRITE_MS));
  return api.flows.read(ref);
}

/** A flow's file as it is on disk now. An edit is a draft beside it, which no outside change touches. */
export function LiveFile({ project, flow, file: { path, generated } }: FlowRef & { file: FlowFileEntry }): ReactNode {
  const queryKey = queries.flows.read.queryKey({ input: { project, flow, path } });
  const { data, error, refetch } = useLiveQuery(
    { queryKey, queryFn: () => readWhole({ project, flow, path }) },
    (change) => change.type === 'file' && change.flow === flow && change.path === path,
  );
  const [edit, setEdit] = useDraft<Edit | undefined>(`flow-file:${project}:${flow}:${path}`, undefined);
  const [isComparing, setComparing] = useState(false);
  const save = useFormAction(async (typed: string, version: string) => {
    // A text box hands back every line ending as a bare line feed.
    const content = data?.content.includes('\r\n') ? typed.replace(/\r?\n/g, '\r\n') : typed;
    const outcome = await api.flows.write({ project, flow, path, content, version });
    overwrite(queryKey, outcome.saved ? outcome.file : outcome.onDisk);
    if (outcome.saved) setEdit(undefined);
  });
  if (error && !(edit && data))
    return <Failed title="This file could not be read" message={error.message} onRetry={refetch} />;
  if (!data) return <Loading />;
  const name = (
    <>
      <code className="grow truncate soft">{path}</code>
      <FileActions project={project} path={`.ralph-flow/${flow}/${path}`} />
    </>
  );

  if (!edit) {
    return (
      <>
        <header className="row">
          {name}
          {generated ? (
            <span className="faint">Written by the run</span>
          ) : (
            <Button size="small" icon={Pencil} onClick={() => setEdit(data)}>
              Edit
            </Button>
          )}
        </header>
        <FileContent path={path} content={data.content} />
      </>
    );
  }

  const isOutdated = edit.version !== data.version && !save.busy;
  const discard = (): void => {
    setEdit(undefined);
    save.dismiss();
    if (edit.content !== data.content)
      toast('Your edit was discarded.', 'info', { label: 'Undo', act: () => setEdit(edit) });
  };
  const compare = (
    <Button size="small" onClick={() => setComparing(true)}>
      Show the new text
    </Button>
  );

  return (
    <>
      <header className="row">
        {name}
        <Button size="small" onClick={discard}>
          Discard
        </Button>
        <Button
          size="small"
          variant={isOutdated ? 'danger' : 'primary'}
          busy={save.busy}
          onClick={() => save.run(edit.content, data.version)}
        >
          {isOutdated ? 'Overwrite with mine' : 'Save'}
        </Button>
      </header>
      {isOutdated && (
        <Notice tone="attention" action={compare}>
          This file changed while you were editing. Your text is kept below.
        </Notice>
      )}
      {save.refusal && <Notice tone="bad">It was not saved. {save.refusal}</Notice>}
      <textarea
        className="mono"
        aria-label={`Text of ${path}`}
        readOnly={save.busy}
        value={edit.content}
        onChange={(event) => setEdit({ version: edit.version, content: event.target.value })}
        onKeyDown={({ key, ctrlKey, metaKey }) =>
          key === 's' && (ctrlKey || metaKey) && save.run(edit.content, edit.version)
        }
      />
      {isComparing && (
        <Dialog title={`${path}, as it is now`} wide onClose={() => setComparing(false)}>
          <Output label="The new text" tall>
            {data.content}
          </Output>
        </Dialog>
      )}
    </>
  );
}
