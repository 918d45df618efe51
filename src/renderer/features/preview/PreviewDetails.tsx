import type { ReactNode } from 'react';
import { MOST_COMMAND_LENGTH, type PreviewState, type SideState } from '../../../core/api/preview';
import { api } from '../../store/api';
import { useDraft } from '../../store/drafts';
import { useFormAction } from '../../store/useAction';
import { Button } from '../../ui/Button';
import { Disclosure } from '../../ui/Disclosure';
import { TextField } from '../../ui/Field';
import { Output } from '../../ui/Output';
import { useRunContext } from '../run/context';

interface PreviewDetailsProps {
  preview: PreviewState;
  state: SideState;
  startsOpen: boolean;
}

export function PreviewDetails({ preview, state, startsOpen }: PreviewDetailsProps): ReactNode {
  const { project } = useRunContext().ref;
  const inUse = preview.chosen ?? state.command ?? '';
  const [command, setDraft] = useDraft(`preview-command:${project}`, inUse);
  const save = useFormAction(async (chosen: string | undefined) => {
    await api.preview.setCommand({ preview: preview.id, command: chosen });
    setDraft(undefined);
  });
  const plain = state.page
    ? `With none, ${state.page} is shown as it is.`
    : 'With none, an index.html is shown as it is.';

  return (
    <Disclosure line={<span className="grow soft">Details</span>} startsOpen={startsOpen}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          // A detected command that was left as it is goes on following the project's files.
          void save.run(command === inUse ? preview.chosen : command);
        }}
      >
        <TextField
          mono
          label="Command that starts the app"
          hint={`It is kept for this project, and is given a free port as $PORT. ${plain}`}
          error={save.refusal}
          maxLength={MOST_COMMAND_LENGTH}
          autoFocus={startsOpen}
          value={command}
          onChange={setDraft}
        />
        <div className="wrap">
          <Button type="submit" size="small">
            {command === inUse ? 'Start again' : 'Save and start'}
          </Button>
          {preview.chosen !== undefined && (
            <Button size="small" variant="ghost" onClick={() => save.run(undefined)}>
              Use the detected command
            </Button>
          )}
        </div>
        {state.sandboxLack && <p className="faint prose">{state.sandboxLack}</p>}
        {state.output && <Output label="What the app printed">{state.output}</Output>}
      </form>
    </Disclosure>
  );
}
