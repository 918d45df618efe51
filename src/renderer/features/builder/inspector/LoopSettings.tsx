import { Pencil } from 'lucide-react';
import { type ReactNode, use } from 'react';
import type { Edit } from '../../../../core/builder/draft';
import { type Flow, type Loop, receivesTasks } from '../../../../core/flow/flow';
import { findsOwnWork } from '../../../../core/flow/source';
import { LIMITS } from '../../../../core/limits';
import { select, showPanel } from '../../../store/builder';
import { Button } from '../../../ui/Button';
import { linksOf } from '../../graph/LoopsGraph';
import { setLinked, setSource } from '../canvas/actions';
import { withParts } from '../written';
import { Count, Group, Lines, Many, type Options, Pick, Subject, Text, Toggle, useSet } from './controls';

const SOURCES = {
  list: ['A list of tasks', 'Each task goes through the stages.'],
  once: ['Everything, once', 'It goes through its stages a single time.'],
  classic: ['Its own tracker (classic)', 'The prompt finds its own work, until it says the phrase.'],
} as const;

export function loopOptions(loops: Loop[]): Options {
  return loops.map(({ key, name }) => [key, name]);
}

export function NameSetting({ value }: { value: string }): ReactNode {
  const { place } = use(Subject);
  return (
    <Text
      field="name"
      label="Name"
      value={value}
      refuse={(text) => (text ? undefined : 'It needs a name.')}
      edits={(text) => [{ kind: 'rename', ...place, name: text.trim() }]}
    />
  );
}

export function LoopSettings({ flow, loop }: { flow: Flow; loop: Loop }): ReactNode {
  const { values } = use(Subject);
  const set = useSet();
  const { key, taskFile } = loop;
  const classic = findsOwnWork(loop);
  const source = classic ? 'classic' : taskFile ? 'list' : 'once';
  const others = flow.loops.filter((other) => other !== loop);

  const changeAgents = (text: string): Edit[] => [
    set(
      'multi_agent',
      withParts(values.multi_agent, { enabled: Number(text) > 1, max_agents: Number(text) || 1 }, 'strategy'),
    ),
  ];
  const writePrompt = (): void => {
    showPanel('prompt');
    select({ loop: key }, { field: 'prompt', promptLine: 1 });
  };
  return (
    <>
      <NameSetting value={loop.name} />
      <Pick
        field="items"
        label="Works on"
        hint={SOURCES[source][1]}
        value={source}
        options={Object.entries(SOURCES).map(([value, [title]]) => [value, title])}
        onPick={(next) => setSource(key, next)}
      />
      {taskFile && (!receivesTasks(flow, key) || loop.input) && (
        <Text
          field="input"
          label="What to ask you for"
          isLong
          placeholder="What should be done?"
          hint="Shown over the box in which you add its tasks."
        />
      )}
      {classic && (
        <Text field="completion" label="Completion phrase" mono hint="The prompt has to tell the agent to say it." />
      )}
      <Count
        field="multi_agent"
        label="Agents at once"
        usual={1}
        max={LIMITS.agents}
        value={String(loop.maxAgents)}
        edits={changeAgents}
      />
      <Button icon={Pencil} onClick={writePrompt}>
        Write its prompt
      </Button>
      {others.length > 0 && <Links flow={flow} loop={loop} />}
      <Group title="Agent" openFor={['model', 'claude_args']}>
        <Text field="model" label="Model" mono placeholder="The agent’s own choice" />
        {!classic && (
          <Toggle field="scratch" label="Throw its changes away" hint="For loops that only read and plan." />
        )}
        {classic && (
          <>
            <Text
              field="multi_agent"
              part="agent_placeholder"
              main="strategy"
              label="Stands for the agent’s name"
              mono
              placeholder="{{AGENT_NAME}}"
            />
            <Lines field="claude_args" label="Arguments for Claude Code" mono />
            <Pick
              field="skip_permissions"
              label="Permissions"
              options={[
                ['', 'As in Settings'],
                ['false', 'Never full permissions'],
                ['true', 'Full, if Settings allows'],
              ]}
              edits={(value) => [set('skip_permissions', value ? value === 'true' : undefined)]}
            />
          </>
        )}
      </Group>
      <Group title="Files">
        {taskFile && (
          <Text
            field="id_prefix"
            label="Ids of new tasks begin with"
            mono
            placeholder="TASK"
            stored={(text) => text.trim().toUpperCase() || undefined}
          />
        )}
        {taskFile && (
          <Text field="items" label="List of tasks" mono refuse={(text) => (text ? undefined : 'Name a file.')} />
        )}
        <Text field="prompt" label="Prompt file" mono refuse={(text) => (text ? undefined : 'Name a file.')} />
        <Text field="tracker" label="Tracker" mono />
        <Lines field="data_files" label="Data files" mono hint="Emptied when the flow is archived." />
        <Lines field="directories" label="Folders" mono />
        <Lines field="entities" label="Entities" mono hint="The kinds of thing that it works on, such as STORY." />
      </Group>
    </>
  );
}

function Links({ flow, loop }: { flow: Flow; loop: Loop }): ReactNode {
  const from = loop.key;
  const others = flow.loops.filter((other) => other !== loop);
  const linked = flow.loops
    .flatMap((each) => linksOf(flow, each))
    .flatMap(({ source, target }) => (source === from ? target : []));
  return (
    <>
      <Many
        field="feeds"
        label="Leads to"
        value={linked}
        options={loopOptions(others)}
        onToggle={(to, isOn) => setLinked(from, to, isOn)}
      />
      {!findsOwnWork(loop) && (
        <Pick
          field="forward"
          label="Hands each finished task to"
          options={[['', 'No loop'], ...loopOptions(others.filter((other) => other.taskFile))]}
        />
      )}
    </>
  );
}
