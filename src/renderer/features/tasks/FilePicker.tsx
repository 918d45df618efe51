import { useQuery } from '@tanstack/react-query';
import { ChevronRight, CircleDot, FilePlus, FileText, FileUp, Folder, FolderOpen } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { issueQueryOf, queryWords } from '../../../core/formats/tasks/issues/query';
import { desktop } from '../../store/api';
import { adoptFile, adoptFolder } from '../../store/files';
import { queries } from '../../store/queries';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { TextField } from '../../ui/Field';
import { Notice } from '../../ui/Notice';
import { Section } from '../../ui/Page';
import { Empty, Loading } from '../../ui/Placeholder';
import { FileActions } from '../files/FileActions';
import { TrackerDialog } from './TrackerDialog';

interface FilePickerProps {
  project: string;
  /** Files that were open before, which may have any name. */
  known: string[];
  onOpen: (file: string) => void;
}

export function FilePicker({ project, known, onOpen }: FilePickerProps): ReactNode {
  const found = useQuery(queries.tasks.find.queryOptions({ input: { project, known }, refetchOnWindowFocus: true }));
  const [isNaming, setNaming] = useState(false);
  const [isChoosing, setChoosing] = useState(false);
  const pick = async (): Promise<void> => {
    const picked = await desktop.pickFile(project);
    if (picked) onOpen(await adoptFile(project, picked));
  };
  const pickFolder = async (): Promise<void> => {
    const picked = await desktop.pickFolder();
    if (picked) onOpen(adoptFolder(project, picked));
  };
  const ways = (
    <>
      <Button icon={FolderOpen} act={pick}>
        Choose a file…
      </Button>
      <Button icon={Folder} act={pickFolder}>
        Choose a Backlog.md folder…
      </Button>
      <Button icon={FilePlus} onClick={() => setNaming(true)}>
        Start a new file
      </Button>
      <Button icon={CircleDot} onClick={() => setChoosing(true)}>
        From a tracker…
      </Button>
    </>
  );
  const again = (
    <Button size="small" onClick={() => found.refetch()}>
      Look again
    </Button>
  );

  return (
    <>
      <div className="task-drop">
        <Empty icon={FileUp} title="Drop a task file here" action={ways}>
          A checklist in Markdown, a list in YAML or JSON, a CSV from Jira or a spreadsheet, or the tasks of Spec Kit,
          Kiro, Task Master, beads or BMAD. Issues on GitHub, Gitea or Linear work too. You see what will happen before
          anything runs.
        </Empty>
      </div>
      <Section title="Found in this project">
        {found.error && (
          <Notice tone="bad" action={again}>
            {found.error.message}
          </Notice>
        )}
        {!found.data && !found.error && <Loading>Looking for task files…</Loading>}
        {found.data?.length === 0 && <p className="soft">No file here has a name such as tasks.md or prd.json.</p>}
        <div className="card rows" hidden={!found.data?.length}>
          {found.data?.map((file) => (
            <Found key={file} file={file} onOpen={onOpen} />
          ))}
        </div>
      </Section>
      {isNaming && <NewFile taken={found.data ?? []} onOpen={onOpen} onClose={() => setNaming(false)} />}
      {isChoosing && <TrackerDialog project={project} onOpen={onOpen} onClose={() => setChoosing(false)} />}
    </>
  );
}

function Found({ file, onOpen }: { file: string; onOpen: (file: string) => void }): ReactNode {
  const query = issueQueryOf(file);
  return (
    <div className="file-row row">
      <button type="button" className="task-found grow row pressable" onClick={() => onOpen(file)}>
        {query ? <CircleDot className="faint" /> : <FileText className="faint" />}
        <span className="grow truncate">{query ? queryWords(query) : file}</span>
        <ChevronRight className="faint" />
      </button>
      {!query && <FileActions path={file} />}
    </div>
  );
}

interface NewFileProps {
  taken: string[];
  onOpen: (file: string) => void;
  onClose: () => void;
}

function NewFile({ taken, onOpen, onClose }: NewFileProps): ReactNode {
  const isTaken = (file: string): boolean => taken.some((each) => each.toLowerCase() === file.toLowerCase());
  const [name, setName] = useState(['tasks.md', 'more-tasks.md'].find((each) => !isTaken(each)) ?? '');
  const file = /\.(md|markdown|ya?ml|jsonc?)$/i.test(name.trim()) ? name.trim() : `${name.trim()}.md`;
  return (
    <Dialog title="Start a new task file" onClose={onClose}>
      <form className="stack" action={() => onOpen(file)}>
        <TextField
          autoFocus
          label="File name"
          hint="It is saved in the project when you add its first task."
          error={isTaken(file) ? 'There is a task file of that name already.' : undefined}
          value={name}
          onChange={setName}
        />
        <div className="dialog-actions">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" disabled={!name.trim() || isTaken(file)}>
            Start
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
