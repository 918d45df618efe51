import type { ReactNode } from 'react';
import type { Loop } from '../../../../core/flow/flow';
import { findsOwnWork } from '../../../../core/flow/source';
import { Toggle } from './controls';

export function LinkSettings({ from, to }: { from: Loop; to: Loop }): ReactNode {
  const sentences = [
    to.fedBy.includes(from.key)
      ? `${to.name} starts when ${from.name} has finished.`
      : `This starts another round of ${to.name}.`,
    ...from.stages.flatMap(({ name, produces, findings }) => [
      produces?.loop === to.key && `It gets the tasks that ${name} writes.`,
      findings?.loop === to.key && `It gets the findings of ${name} as tasks.`,
    ]),
  ];
  return (
    <>
      <p className="soft prose">{sentences.filter(Boolean).join(' ')}</p>
      {to.taskFile && !findsOwnWork(from) && (
        <Toggle
          field="forward"
          label="Hand on each finished task"
          hint={`It becomes a task of ${to.name}, with its notes.`}
          value={from.forward === to.key}
          edits={(isOn) => [
            { kind: 'link', from: from.key, to: to.key, waitOnly: true },
            { kind: 'set', loop: from.key, key: 'forward', value: isOn ? to.key : undefined },
          ]}
        />
      )}
    </>
  );
}
