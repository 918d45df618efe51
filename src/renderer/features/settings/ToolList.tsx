import { Plus, X } from 'lucide-react';
import type { FormEvent, ReactNode } from 'react';
import { useDraft } from '../../store/drafts';
import { Button, IconButton, QuietButton } from '../../ui/Button';
import { TextField } from '../../ui/Field';
import { Code } from '../../ui/Output';
import type { SettingsProps } from './useSettings';
import './ToolList.css';

/** What an agent may run with any arguments. It follows the project's files until the person changes it. */
export function ToolList({ project, save }: SettingsProps): ReactNode {
  const [typed, setTyped] = useDraft(`new-tool:${project.path}`, '');
  const tools = project.settings.tools ?? project.detectedTools;
  const change = (edit: (list: string[]) => string[]): Promise<boolean> =>
    save((latest) => ({ tools: edit(latest.tools ?? project.detectedTools) }));
  const add = async (event: FormEvent): Promise<void> => {
    event.preventDefault();
    if (await change((list) => [...new Set([...list, typed.trim()])])) setTyped(undefined);
  };

  return (
    <section className="tool-list stack" aria-label="Tools">
      <div className="row">
        <h3 className="grow">Tools that it may use in any way</h3>
        {project.settings.tools && (
          <QuietButton onClick={() => save({ tools: undefined })}>Use those found in the project</QuietButton>
        )}
      </div>
      <ul>
        {tools.map((tool) => (
          <li key={tool}>
            <Code>{tool}</Code>
            <IconButton
              label={`Remove ${tool}`}
              icon={X}
              onClick={() => change((list) => list.filter((each) => each !== tool))}
            />
          </li>
        ))}
      </ul>
      <form onSubmit={add}>
        <TextField
          label="Another tool"
          placeholder="make docs"
          mono
          maxLength={1000}
          value={typed}
          onChange={setTyped}
        />
        <Button type="submit" icon={Plus} disabled={!typed.trim()}>
          Add the tool
        </Button>
      </form>
    </section>
  );
}
