import type { ReactNode } from 'react';
import { listOf, mappingOf } from '../../../../core/builder/values';
import { type Flow, VIEW_NAMES, type ViewName } from '../../../../core/flow/flow';
import { nameProblem } from '../../../../core/flow/names';
import { useBuilder } from '../../../store/builder';
import { withParts } from '../written';
import { Count, Group, linesOf, Many, Text } from './controls';
import { Entries } from './Entries';

const VIEWS: Record<ViewName, string> = {
  'task-marks': 'Ticks in the lists of tasks',
  trackers: 'A tracker for each loop',
  documents: 'The documents that agents write',
  progress: 'A log of progress',
  reflections: 'What each task learnt',
  prompts: 'The prompts as they were sent',
  sessions: 'The output of each task',
  history: 'A history of tries',
  plan: 'The latest plan',
  issues: 'The latest review',
  checkpoints: 'Checkpoints',
  logs: 'Agents’ output',
};

const ENTITY_PARTS = { prefix: 'Its ids begin with', data_file: 'Kept in the file' };

export function FlowSettings({ flow }: { flow: Flow }): ReactNode {
  const name = useBuilder(({ draft }) => draft.name);
  return (
    <>
      <Text
        field="name"
        label="Name"
        value={name}
        hint="Letters, digits and hyphens."
        refuse={(text) => nameProblem(hyphenated(text))}
        edits={(text) => [{ kind: 'rename', name: hyphenated(text) }]}
      />
      <Text field="description" label="Description" isLong placeholder="What it is for, in a sentence" />
      <Group title="Limits" openFor={['max_rounds', 'turn_budget']}>
        <Count
          field="max_rounds"
          label="Rounds before you are asked"
          hint="A round starts when a loop hands work back to an earlier one."
          usual={5}
        />
        <Text
          field="turn_budget"
          label="Dollars for one try"
          placeholder="As in Settings"
          refuse={(text) => (text === '' || Number(text) > 0 ? undefined : 'Give an amount, such as 2.50.')}
          stored={(text) => Number(text) || undefined}
        />
      </Group>
      <Group title="Agents" openFor={['roles']}>
        <Entries
          field="roles"
          label="Agents for each role"
          hint="Without these, Settings decides."
          noun="role"
          fresh={['developer', ['claude']]}
        >
          {(value, change) => (
            <Text
              field="roles"
              part="agents"
              label="Agents, in the order to try them"
              isLong
              mono
              placeholder="One on each line"
              value={listOf(value).join('\n')}
              edits={(text) => change(linesOf(text) ?? [])}
            />
          )}
        </Entries>
      </Group>
      <Group title="Files" openFor={['views', 'entities']}>
        <Many
          field="views"
          label="What a run writes down"
          value={flow.views}
          options={VIEW_NAMES.map((view) => [view, VIEWS[view]])}
        />
        <Entries
          field="entities"
          label="Entities"
          hint="The kinds of thing that classic loops keep, such as stories."
          noun="entity"
          fresh={['STORY', { prefix: 'STORY' }]}
        >
          {(value, change) =>
            Object.entries(ENTITY_PARTS).map(([part, label]) => (
              <Text
                key={part}
                field="entities"
                part={part}
                label={label}
                mono
                value={String(mappingOf(value)[part] ?? '')}
                edits={(text) => change(withParts(value, { [part]: text.trim() || undefined }))}
              />
            ))
          }
        </Entries>
      </Group>
    </>
  );
}

function hyphenated(text: string): string {
  return text.trim().replace(/\s+/g, '-');
}
