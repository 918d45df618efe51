import { Plus, Trash2 } from 'lucide-react';
import type { FormEvent, ReactNode } from 'react';
import { COMMAND_AGENT_NAME } from '../../../core/api/models';
import { parseAgent } from '../../../core/run/agents';
import { useDraft } from '../../store/drafts';
import { Button, IconButton } from '../../ui/Button';
import { TextField } from '../../ui/Field';
import { toast } from '../../ui/Toasts';
import { SavedField } from './SavedField';
import type { SettingsProps } from './useSettings';

const KINDS = {
  command: {
    key: 'commandAgents',
    label: 'New command agent',
    name: 'aider',
    command: 'my-agent --yes',
    hint: 'It gets the prompt on standard input, and writes its result to the file named by RALPH_RESULT.',
  },
  acp: {
    key: 'acpAgents',
    label: 'New ACP agent',
    name: 'goose',
    command: 'goose acp',
    hint: "Its maker's instructions give it, often under the heading of editors such as Zed.",
  },
} as const;
type Kind = keyof typeof KINDS;

/** The agents of one kind that the person has added by a name and a command. */
export function CommandAgents({ project, save, kind }: SettingsProps & { kind: Kind }): ReactNode {
  const { key } = KINDS[kind];
  const { [key]: commandAgents, agents, roles } = project.settings;
  const links = [...agents, ...Object.values(roles).flat()].map(parseAgent);
  const set = (name: string, command: string): Promise<boolean> =>
    save((latest) => ({ [key]: { ...latest[key], [name]: command } }));

  const remove = async (name: string): Promise<void> => {
    if (links.some((link) => link.kind === kind && link.profile === name))
      return toast(`${name} is in use. Take it out of the agents above first.`);
    const { [name]: command = '', ...others } = commandAgents;
    if (await save({ [key]: others }))
      toast(`Removed ${name}.`, 'info', { label: 'Undo', act: () => set(name, command) });
  };

  return (
    <>
      {Object.entries(commandAgents).map(([name, command]) => (
        <div key={name} className="command-agent">
          <SavedField
            draftKey={`${kind}-agent:${name}:${project.path}`}
            label={name}
            mono
            value={command}
            onSave={(text) => set(name, text)}
          />
          <IconButton label={`Delete ${name}`} icon={Trash2} onClick={() => remove(name)} />
        </div>
      ))}
      <NewAgent kind={kind} project={project.path} taken={Object.keys(commandAgents)} onAdd={set} />
    </>
  );
}

interface NewAgentProps {
  kind: Kind;
  project: string;
  taken: string[];
  onAdd: (name: string, command: string) => Promise<boolean>;
}

function NewAgent({ kind, project, taken, onAdd }: NewAgentProps): ReactNode {
  const [typed, setName] = useDraft(`new-${kind}-agent-name:${project}`, '');
  const [command, setCommand] = useDraft(`new-${kind}-agent-command:${project}`, '');
  const name = typed.trim();
  const problem = (): string | undefined => {
    if (taken.some((each) => each.toLowerCase() === name.toLowerCase())) return 'That name is taken.';
    return name && !COMMAND_AGENT_NAME.test(name) ? 'Letters, digits, - and _.' : undefined;
  };
  const add = async (event: FormEvent): Promise<void> => {
    event.preventDefault();
    setName(undefined);
    setCommand(undefined);
    if (await onAdd(name, command.trim())) return;
    setName(typed);
    setCommand(command);
  };
  return (
    <form className="new-agent" aria-label={KINDS[kind].label} onSubmit={add}>
      <TextField
        label="Name"
        placeholder={KINDS[kind].name}
        maxLength={40}
        value={typed}
        error={problem()}
        onChange={setName}
      />
      <TextField
        label="Its command"
        placeholder={KINDS[kind].command}
        mono
        value={command}
        hint={KINDS[kind].hint}
        onChange={setCommand}
      />
      <Button type="submit" icon={Plus} disabled={!name || !command.trim() || problem() !== undefined}>
        Add
      </Button>
    </form>
  );
}
