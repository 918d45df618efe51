import { Plus, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, IconButton } from '../../ui/Button';
import { Code } from '../../ui/Output';
import { toast } from '../../ui/Toasts';
import type { SettingsProps } from './useSettings';
import './ExtraChecks.css';

/** The checks that the person has added, and those that the project's files offer. */
export function ExtraChecks({ project, save }: SettingsProps): ReactNode {
  const added = [...new Set(project.settings.extraChecks)];
  const offered = project.offeredChecks.filter(({ command }) => !added.includes(command));
  const add = (command: string): Promise<boolean> =>
    save(({ extraChecks }) => ({ extraChecks: [...new Set([...extraChecks, command])] }));
  const remove = async (command: string): Promise<void> => {
    if (await save(({ extraChecks }) => ({ extraChecks: extraChecks.filter((each) => each !== command) })))
      toast('Removed the check.', 'info', { label: 'Undo', act: () => add(command) });
  };

  return (
    <>
      {added.length > 0 && (
        <CommandList title="Added checks">
          {added.map((command) => (
            <li key={command}>
              <Code>{command}</Code>
              <IconButton label={`Remove ${command}`} icon={Trash2} onClick={() => remove(command)} />
            </li>
          ))}
        </CommandList>
      )}
      {offered.length > 0 && (
        <CommandList title="Also found in the project" hint="These are not run unless you add them.">
          {offered.map(({ command, source }) => (
            <li key={command}>
              <Code>{command}</Code>
              <span className="faint">{source}</span>
              <Button size="small" icon={Plus} aria-label={`Add ${command}`} onClick={() => add(command)}>
                Add
              </Button>
            </li>
          ))}
        </CommandList>
      )}
    </>
  );
}

function CommandList({ title, hint, children }: { title: string; hint?: string; children: ReactNode }): ReactNode {
  return (
    <section className="extra-checks stack" aria-label={title}>
      <h3>{title}</h3>
      <ul className="framed rows">{children}</ul>
      {hint && <p className="faint">{hint}</p>}
    </section>
  );
}
