import { Trash2, X } from 'lucide-react';
import { type FormEvent, type KeyboardEvent, type ReactNode, useRef } from 'react';
import type { TaskPreview } from '../../../core/api/models';
import type { ListedTask } from '../../../core/formats/tasks/types';
import { taskLabel } from '../../../core/run/activity';
import { useDraft } from '../../store/drafts';
import { useFormAction } from '../../store/useAction';
import { Button, IconButton } from '../../ui/Button';
import { TextArea, TextField } from '../../ui/Field';
import { Notice } from '../../ui/Notice';
import { toast } from '../../ui/Toasts';
import { ScreenshotTray } from '../screenshots/ScreenshotTray';
import { useScreenshots } from '../screenshots/useScreenshots';
import { Prerequisites } from './Prerequisites';
import { TaskFacts } from './TaskFacts';
import type { OpenTaskFile } from './useTaskPlan';

interface EditorProps {
  plan: TaskPreview;
  open: OpenTaskFile;
  onClose: () => void;
}

/** Only what the person has typed, so that the rest follows the file. */
interface Words {
  title?: string;
  text?: string;
}

/** Stays open after each task, ready for the next. */
export function NewTask({ plan, open, onClose }: EditorProps): ReactNode {
  const [draft, setDraft] = useDraft<Words & { needs?: string[] }>(`new-task:${open.request.project}:${plan.file}`, {});
  const { title = '', text = '' } = draft;
  const needs = (draft.needs ?? []).filter((need) => plan.tasks.some(({ id }) => id === need));
  const change = useChange();
  const add = (): Promise<void> =>
    change.run(async () => {
      await open.edit({ kind: 'add', title, text, needs });
      setDraft(undefined);
    });

  return (
    <Panel
      project={open.request.project}
      heading="New task"
      words={{ title, text }}
      refusal={change.refusal}
      onType={(typed) => setDraft({ ...draft, ...typed })}
      onSubmit={add}
      onClose={onClose}
      actions={
        <Button type="submit" variant="primary" size="small" disabled={!title.trim()} busy={change.busy}>
          Add
        </Button>
      }
    >
      <Prerequisites
        tasks={plan.tasks}
        needs={needs}
        onLink={(need) => setDraft({ ...draft, needs: [...needs, need] })}
        onUnlink={(need) => setDraft({ ...draft, needs: needs.filter((each) => each !== need) })}
      />
    </Panel>
  );
}

export function TaskEditor(props: EditorProps & { task: ListedTask; onRenamed: (id: string) => void }): ReactNode {
  const { task, plan, open, onRenamed, onClose } = props;
  const { id } = task;
  const [draft, setDraft] = useDraft<Words>(`task-edit:${open.request.project}:${plan.file}:${id}`, {});
  const { title = task.title, text = task.text } = draft;
  const isChanged = title !== task.title || text !== task.text;
  const change = useChange();

  const save = (): Promise<void> =>
    change.run(async () => {
      const after = await open.edit({ kind: 'change', id, ...draft });
      setDraft(undefined);
      // A task without an id of its own is named after its title.
      onRenamed(after.tasks[plan.tasks.indexOf(task)]?.id ?? id);
    });
  const remove = (): Promise<void> =>
    change.run(async () => {
      await open.edit({ kind: 'remove', id });
      setDraft(undefined);
      toast(`Removed ${taskLabel(task)}. “Undo edit” brings it back.`);
      onClose();
    });

  return (
    <Panel
      project={open.request.project}
      heading={taskLabel(task)}
      words={{ title, text }}
      refusal={change.refusal}
      onType={(typed) => setDraft({ ...draft, ...typed })}
      onSubmit={save}
      onClose={onClose}
      actions={
        isChanged ? (
          <>
            <Button size="small" onClick={() => setDraft(undefined)}>
              Discard
            </Button>
            <Button type="submit" variant="primary" size="small" disabled={!title.trim()} busy={change.busy}>
              Save
            </Button>
          </>
        ) : (
          <IconButton label="Remove this task" icon={Trash2} onClick={remove} />
        )
      }
    >
      <Prerequisites
        tasks={plan.tasks.filter((each) => each !== task)}
        needs={task.needs}
        waitsFor={task.waitsFor}
        onLink={(needs) => change.run(() => open.edit({ kind: 'link', id, needs }))}
        onUnlink={(needs) => change.run(() => open.edit({ kind: 'unlink', id, needs }))}
      />
      <TaskFacts task={task} />
    </Panel>
  );
}

/** One change at a time. A refusal is shown beside what was typed, which stays. */
function useChange(): { run: (act: () => Promise<unknown>) => Promise<void>; busy: boolean; refusal?: string } {
  const { run, busy, refusal } = useFormAction((act: () => Promise<unknown>) => act());
  return { run: async (act) => (busy ? undefined : run(act)), busy, refusal };
}

interface PanelProps {
  project: string;
  heading: string;
  words: Required<Words>;
  refusal?: string;
  actions: ReactNode;
  onType: (typed: Words) => void;
  onSubmit: () => Promise<void>;
  onClose: () => void;
  children: ReactNode;
}

function Panel({
  project,
  heading,
  words,
  refusal,
  actions,
  onType,
  onSubmit,
  onClose,
  children,
}: PanelProps): ReactNode {
  const titleBox = useRef<HTMLInputElement>(null);
  const details = useScreenshots(project, words.text, (text) => onType({ text }));
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    titleBox.current?.focus();
    void onSubmit();
  };
  const takeKey = (event: KeyboardEvent): void => {
    // A screenshot's dialog lies elsewhere in the page, and has keys of its own.
    if (!event.currentTarget.contains(event.target as Node)) return;
    if (event.key === 'Escape') onClose();
    if (event.key === 'Enter' && (event.metaKey || event.ctrlKey)) submit(event);
  };
  return (
    <form className="task-editor column" aria-label="Task" onSubmit={submit} onKeyDown={takeKey} {...details.target}>
      <div className="row">
        <h3 className="grow truncate">{heading}</h3>
        {actions}
        <IconButton label="Back to the batches" icon={X} onClick={onClose} />
      </div>
      {refusal && <Notice tone="bad">{refusal}</Notice>}
      <div className="stack">
        <TextField autoFocus ref={titleBox} label="Title" value={words.title} onChange={(title) => onType({ title })} />
        <TextArea
          label="Details"
          placeholder="What the agent should know"
          value={details.words}
          onChange={details.setWords}
        />
        <ScreenshotTray of={details} />
        {children}
      </div>
    </form>
  );
}
