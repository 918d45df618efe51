import type { UniqueIdentifier } from '@dnd-kit/core';
import { useSortable } from '@dnd-kit/sortable';
import { GripVertical, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Readiness } from '../../../core/api/models';
import { agentTitle, commandLineOf, hasCommandLine, parseAgent, writeAgent } from '../../../core/run/agents';
import { IconButton } from '../../ui/Button';
import { optionsOf, Select } from '../../ui/Field';
import { Code } from '../../ui/Output';
import { StatusBadge } from '../../ui/Status';
import { ReadinessBadge, Remedy } from '../home/Remedy';
import { SavedField } from './SavedField';
import type { SettingsProps } from './useSettings';

export interface LinkChoices extends SettingsProps {
  /** Agents without a model or a CCS profile. */
  offered: string[];
  readiness?: Readiness[];
}

interface ChainLinkProps extends LinkChoices {
  id: UniqueIdentifier;
  place: number;
  agent: string;
  isAlone: boolean;
  onChange: (agent: string) => Promise<boolean>;
  onRemove: () => void;
}

export function ChainLink(props: ChainLinkProps): ReactNode {
  const { id, place, agent, isAlone, offered, readiness, project, onChange, onRemove } = props;
  const { attributes, listeners, setNodeRef, setActivatorNodeRef, transform, transition, isDragging } = useSortable({
    id,
  });
  const name = parseAgent(agent);
  const { kind, profile } = name;
  const title = agentTitle(agent);
  const chosen = writeAgent({ kind, profile: hasCommandLine(name) ? profile : undefined });
  const choices = [...new Set([...offered, chosen])];
  const tool = readiness?.find((each) => each.id === kind);
  const lacksCommand = hasCommandLine(name) && !commandLineOf(project.settings, name).trim();

  return (
    <li
      ref={setNodeRef}
      className="chain-link"
      aria-label={title}
      data-dragging={isDragging || undefined}
      style={{ transform: transform ? `translateY(${transform.y}px)` : undefined, transition }}
    >
      <div className="row">
        <IconButton
          ref={setActivatorNodeRef}
          {...attributes}
          {...listeners}
          className="chain-grip"
          label={`Move ${title}`}
          icon={GripVertical}
          disabled={isAlone}
        />
        <span className="chain-place faint">{place}</span>
        <Select label="Agent" value={chosen} onChange={onChange}>
          {optionsOf(choices.map((each) => [each, each === 'command' ? 'A command' : agentTitle(each)]))}
        </Select>
        <Details key={chosen} {...props} />
        <span className="chain-readiness">
          {tool && <ReadinessBadge status={tool.status} />}
          {lacksCommand && <StatusBadge status="failed">No command</StatusBadge>}
        </span>
        <IconButton label={`Remove ${title}`} icon={X} disabled={isAlone} onClick={onRemove} />
      </div>
      {tool && tool.status !== 'ready' && <Remedy tool={tool} />}
    </li>
  );
}

/** What this kind of agent can be told. */
function Details({ id, agent, project, save, onChange }: ChainLinkProps): ReactNode {
  const name = parseAgent(agent);
  const draftKey = (part: string): string => `${part}:${name.kind}:${id}:${project.path}`;
  if (name.kind === 'scripted') return <span className="faint grow">No AI. It only knows the sample.</span>;
  if (hasCommandLine(name)) {
    const command = commandLineOf(project.settings, name);
    return name.profile ? (
      <span className="grow truncate">{command && <Code>{command}</Code>}</span>
    ) : (
      <SavedField
        draftKey={`agent-command:${project.path}`}
        label="Command line"
        placeholder="my-agent --yes"
        mono
        value={command}
        onSave={(agentCommand) => save({ agentCommand })}
      />
    );
  }
  return (
    <>
      {name.kind === 'ccs' && (
        <SavedField
          draftKey={draftKey('profile')}
          label="Profile"
          placeholder="Profile"
          value={name.profile ?? ''}
          refuse={(text) => (/^(\w[\w.-]{0,39})?$/.test(text.trim()) ? undefined : 'One word, as CCS lists it.')}
          onSave={(profile) => onChange(writeAgent({ ...name, profile }))}
        />
      )}
      <SavedField
        draftKey={draftKey('model')}
        label="Model"
        placeholder="Usual model"
        value={name.model ?? ''}
        refuse={(text) => (/^\S{0,140}$/.test(text.trim()) ? undefined : "A model's name, without spaces.")}
        onSave={(model) => onChange(writeAgent({ ...name, model }))}
      />
    </>
  );
}
