import type { ReactNode } from 'react';
import type { FlowDetail } from '../../../core/api/flows';
import { findsOwnWork } from '../../../core/flow/source';
import type { SavedRequest } from '../../../core/schedule/schedule';
import { Disclosure } from '../../ui/Disclosure';
import { Checkbox, optionsOf, Select, TextArea, TextField } from '../../ui/Field';
import { Output } from '../../ui/Output';
import { inputLoops } from '../flows/inputs';
import { ScreenshotTray } from '../screenshots/ScreenshotTray';
import { useScreenshots } from '../screenshots/useScreenshots';

interface Props<Kind = SavedRequest['kind']> {
  project: string;
  request: Extract<SavedRequest, { kind: Kind }>;
  /** For a flow, once it has been read. */
  detail?: FlowDetail;
  onChange: (change: Partial<SavedRequest>) => void;
}

/** What is to be run, as far as it can be changed here. */
export function RequestFields({ request, ...props }: Props): ReactNode {
  switch (request.kind) {
    case 'task':
      return <TaskFields request={request} {...props} />;
    case 'flow':
      return <FlowFields request={request} {...props} />;
    case 'tasks':
      return (
        <TextField
          label="Task file or tracker"
          hint="It is read anew each time."
          value={request.file}
          onChange={(file) => props.onChange({ file })}
        />
      );
    case 'workflow':
      return (
        <Checkbox
          label="Show me the plan first"
          hint="Each run reads PROMPT.md anew. With this, it then waits for you."
          checked={request.approvePlan}
          onChange={(approvePlan) => props.onChange({ approvePlan })}
        />
      );
  }
}

function TaskFields({ project, request, onChange }: Props<'task'>): ReactNode {
  const { maxIterations = 10 } = request;
  const asked = useScreenshots(project, request.task, (task) => onChange({ task }));
  const context = [request.linear, request.brief, ...(request.attachments ?? []).map(({ name }) => name)].filter(
    Boolean,
  );
  return (
    <div className="stack" {...asked.target}>
      <TextArea
        label="Task"
        hint={context.length ? `With ${context.join(', ')}` : undefined}
        value={asked.words}
        onChange={asked.setWords}
      />
      <ScreenshotTray of={asked} />
      <TextField
        label="Max tries"
        type="number"
        min={1}
        value={maxIterations || ''}
        error={maxIterations >= 1 ? undefined : '1 or more'}
        onChange={(tries) => onChange({ maxIterations: Math.trunc(Number(tries)) })}
      />
    </div>
  );
}

function FlowFields({ request, detail, onChange }: Props<'flow'>): ReactNode {
  if (!detail?.flow) return null;
  const { flow, commands } = detail;
  const [input] = inputLoops(flow);
  return (
    <>
      {flow.loops.length > 1 && (
        <Select label="Loops" value={request.loop ?? ''} onChange={(loop) => onChange({ loop })}>
          {optionsOf([['', 'All of them'], ...flow.loops.map(({ key, name }) => [key, `Only ${name}`] as const)])}
        </Select>
      )}
      {input && !findsOwnWork(input) && (
        <TextArea
          label="Task"
          hint={input.taskFile && 'It is added each time. Leave it empty to work on the flow’s open tasks.'}
          value={request.task ?? ''}
          onChange={(task) => onChange({ task })}
        />
      )}
      {commands.length > 0 && (
        <>
          <p className="faint">
            Saving allows it to run these commands on your computer. If they change, it waits until you have seen them.
          </p>
          <Disclosure startsOpen line="The commands">
            <Output label="Commands">{commands.join('\n')}</Output>
          </Disclosure>
        </>
      )}
    </>
  );
}
