import { Paperclip, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { attachmentProblem } from '../../../core/api/loop';
import type { Project } from '../../../core/api/models';
import { desktop } from '../../store/api';
import { useVerbose } from '../../store/composer';
import { useAction } from '../../store/useAction';
import { Button, IconButton } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Checkbox, TextField } from '../../ui/Field';
import { Notice } from '../../ui/Notice';
import { FileActions } from '../files/FileActions';
import { DeliveryFields } from '../settings/DeliveryFields';
import { LinearKeyField } from './LinearKeyField';
import { budgetOf, useLoopOptions } from './loopOptions';

interface LoopOptionsDialogProps {
  project: Project;
  defaultBudget?: number;
  onClose: () => void;
}

export function LoopOptionsDialog({ project, defaultBudget, onClose }: LoopOptionsDialogProps): ReactNode {
  const [options, change] = useLoopOptions(project.path);
  const { delivery = {} } = options;
  const [verbose, setVerbose] = useVerbose();
  return (
    <Dialog wide title="Options" onClose={onClose}>
      <div className="loop-options abreast">
        <section className="stack">
          <h3>Context for this task</h3>
          <TextField
            autoFocus
            label="Linear issue or project"
            placeholder="ENG-123, or paste its link"
            value={options.linear}
            onChange={(linear) => change({ linear })}
          />
          <LinearKeyField />
          <TextField
            label="Brief document"
            placeholder="Its title"
            hint="Needs Brief’s command line on this computer."
            value={options.brief}
            onChange={(brief) => change({ brief })}
          />
          <Attachments project={project.path} />
        </section>
        <section className="stack">
          <h3>How it runs</h3>
          <TextField
            label="Budget for each try, in dollars"
            inputMode="decimal"
            placeholder={defaultBudget?.toFixed(2)}
            error={budgetOf(options).error}
            value={options.budget}
            onChange={(budget) => change({ budget })}
          />
          <Checkbox
            label="Review before it lands"
            hint="On success all checks run, and the agent goes over its own changes."
            checked={options.fullPrep}
            onChange={(fullPrep) => change({ fullPrep })}
          />
          <Checkbox
            label="Keep the conversation between tries"
            hint="Otherwise each try starts afresh, knowing only why the last one failed."
            checked={options.resume}
            onChange={(resume) => change({ resume })}
          />
          <Checkbox
            label="Show every detail"
            hint="A run’s activity shows each summary and check output without a click."
            checked={verbose}
            onChange={setVerbose}
          />
        </section>
      </div>
      {project.lack !== 'git' && (
        <section className="loop-delivery">
          <h3>For this task only</h3>
          <DeliveryFields
            project={project}
            delivery={delivery}
            mayPart={false}
            onChange={(changed) => change({ delivery: { ...delivery, ...changed } })}
          />
        </section>
      )}
      <div className="dialog-actions">
        <Button variant="primary" onClick={onClose}>
          Done
        </Button>
      </div>
    </Dialog>
  );
}

/** Only a file of the project can be opened, and those are named from its folder. */
const ABSOLUTE = /^([\\/]|[a-z]:)/i;

function Attachments({ project }: { project: string }): ReactNode {
  const [{ attachments }, change] = useLoopOptions(project);
  const [refusal, setRefusal] = useState<string>();
  const without = (name: string): typeof attachments => attachments.filter((each) => each.name !== name);
  const attach = useAction(async () => {
    const picked = await desktop.pickFile(project);
    const problem = picked && attachmentProblem(picked);
    setRefusal(problem);
    if (!picked || problem) return;
    const name = picked.path.startsWith(`${project}/`) ? picked.path.slice(project.length + 1) : picked.path;
    change({ attachments: [...without(name), { name, content: picked.content }] });
  });
  return (
    <>
      {attachments.map(({ name }) => (
        <div key={name} className="row">
          <Paperclip />
          <span className="truncate grow" title={name}>
            {name}
          </span>
          {!ABSOLUTE.test(name) && <FileActions project={project} path={name} />}
          <IconButton label={`Remove ${name}`} icon={X} onClick={() => change({ attachments: without(name) })} />
        </div>
      ))}
      {refusal && <Notice tone="bad">{refusal}</Notice>}
      <div>
        <Button icon={Paperclip} onClick={() => attach.run()}>
          Attach a file
        </Button>
      </div>
    </>
  );
}
