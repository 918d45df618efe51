import { Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { FlowDetail } from '../../../core/api/flows';
import type { Project } from '../../../core/api/models';
import { findsOwnWork } from '../../../core/flow/source';
import { api } from '../../store/api';
import { getDraft, setDraft, useDraft } from '../../store/drafts';
import { watchRun } from '../../store/navigation';
import { useFormAction } from '../../store/useAction';
import { useRunOn } from '../../store/useRunOn';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Notice } from '../../ui/Notice';
import { Output } from '../../ui/Output';
import { addTyped, inputKey, inputLoops } from './inputs';

interface Start {
  /** Runs one loop, by its key, or else all of the flow. */
  run: (loop?: string) => void;
  busy: boolean;
  /** The commands that await consent, or why the run did not start. */
  feedback: ReactNode;
}

/** Starting takes in whatever is typed and not yet added, and first shows any commands that are new to the person. */
export function useStart(project: Project, detail: FlowDetail, terms: ReactNode, onChange: () => void): Start {
  const ref = { project: project.path, flow: detail.name };
  const { host } = useRunOn(project.path);
  const [asking, setAsking] = useState<{ loop?: string; commands: string[] }>();
  const [lacksInput, setLacksInput] = useState(false);
  const first = detail.flow && inputLoops(detail.flow)[0];
  const [typed] = useDraft(inputKey(ref, first?.key ?? ''), '');
  if (lacksInput && typed.trim()) setLacksInput(false);

  const start = async (loop?: string, seen?: string[]): Promise<void> => {
    if (seen) await api.flows.approve({ ...ref, commands: seen });
    const { flow, approved, commands, items, unfinished } = await api.flows.get(ref);
    const inputs = flow ? inputLoops(flow) : [];
    const typedFor = (key: string): string => getDraft<string>(inputKey(ref, key))?.trim() ?? '';
    const isEmpty = (key: string): boolean => !typedFor(key) && !items[key]?.tasks.length;
    if (inputs[0] && !unfinished && flow?.loops.every((each) => !findsOwnWork(each) && isEmpty(each.key))) {
      return setLacksInput(true);
    }
    if (!approved) return setAsking({ loop, commands });

    for (const each of inputs.filter(({ taskFile }) => taskFile)) await addTyped(ref, each.key);
    const single = inputs.find(({ taskFile }) => !taskFile);
    watchRun(ref.project, await api.flows.run({ ...ref, loop, host, task: single && typedFor(single.key) }));
    if (single && !unfinished) setDraft(inputKey(ref, single.key), undefined);
  };
  const { run, busy, refusal } = useFormAction((loop?: string, seen?: string[]) => {
    setAsking(undefined);
    setLacksInput(false);
    return start(loop, seen).finally(() => void onChange());
  });

  const feedback = (
    <>
      {lacksInput && (
        <Notice tone="attention">There is nothing to do yet. First answer the question in the overview.</Notice>
      )}
      {refusal && <Notice tone="bad">{refusal}</Notice>}
      {asking && (
        <Dialog title="Before this flow runs" onClose={() => setAsking(undefined)}>
          <p className="soft">
            It will run these commands on {host || 'your computer'}. You are asked again if they change.
          </p>
          <Output label="Commands" tall>
            {asking.commands.join('\n')}
          </Output>
          {terms}
          <div className="dialog-actions">
            <Button onClick={() => setAsking(undefined)}>Cancel</Button>
            <Button variant="primary" data-weighty icon={Play} onClick={() => run(asking.loop, asking.commands)}>
              Allow and run
            </Button>
          </div>
        </Dialog>
      )}
    </>
  );
  return { run: (loop) => void run(loop), busy, feedback };
}
