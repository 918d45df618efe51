import { type ReactNode, useState } from 'react';
import { CHECK_TITLES } from '../../../core/flow/checks';
import { proposedChecks } from '../../../core/run/proposals';
import { hasPassed, type Task } from '../../../core/run/task';
import { api } from '../../store/api';
import { useDraft } from '../../store/drafts';
import { showProject } from '../../store/navigation';
import { useFormAction } from '../../store/useAction';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Disclosure } from '../../ui/Disclosure';
import { TextField } from '../../ui/Field';
import { Notice } from '../../ui/Notice';
import { Code, Output } from '../../ui/Output';
import { StatusBadge } from '../../ui/Status';
import { toast } from '../../ui/Toasts';
import { ReviewButton } from '../changes/ReviewButton';
import { useRunContext } from '../run/context';
import { stopAwaiting } from './awaited';

/** Each proposed check as Ralph Studio saw it pass, for the person to accept or decline. */
export function ProposedChecks({ task }: { task: Task }): ReactNode {
  const { ref } = useRunContext();
  const [isOpen, setOpen] = useState(true);
  const [wish, setWish] = useDraft(`answer:${ref.run}:${task.key}`, '');
  const { run, busy, refusal } = useFormAction((act: () => Promise<void>) => act());
  const answer = (accepted: boolean) => async (): Promise<void> => {
    await api.runs.answer({ ...ref, item: task.key, accepted, text: accepted ? '' : wish });
    setWish(undefined);
  };
  const decline = async (): Promise<void> => {
    await api.runs.discard(ref);
    stopAwaiting(ref.run);
    toast('The checks were declined. Your project is as it was.');
    showProject(ref.project);
  };
  const show = (
    <Button size="small" onClick={() => setOpen(true)}>
      See the checks
    </Button>
  );

  return (
    <>
      <Notice tone="attention" action={show}>
        The proposed checks pass, and wait for your decision.
      </Notice>
      {isOpen && (
        <Dialog title="Proposed checks" wide onClose={() => setOpen(false)}>
          <p className="soft">
            Ralph Studio ran each of these itself, in a clean copy of your project. Each passed, and then failed when
            the files were broken on purpose. Nothing in your project changes until you accept them.
          </p>
          <ul className="proposed-checks stack">
            {proposedChecks(task).map(({ name, command, about }) => {
              const result = task.checks.findLast((each) => each.command === command);
              return (
                <li key={name} className="card" aria-label={CHECK_TITLES[name]}>
                  <div className="row">
                    <h3 className="grow">{CHECK_TITLES[name]}</h3>
                    <StatusBadge status={result && hasPassed(result) ? 'passed' : 'todo'} />
                  </div>
                  {about && <p className="prose">{about}</p>}
                  <Disclosure startsOpen line={<span className="soft">What ran, and what it printed</span>}>
                    <div>
                      <Code>{command}</Code>
                    </div>
                    <Output label={`Output of ${CHECK_TITLES[name]}`}>
                      {result?.output.trim() || 'It printed nothing.'}
                    </Output>
                  </Disclosure>
                </li>
              );
            })}
          </ul>
          <div className="proposed-wish">
            <TextField label="What should be different, if anything" value={wish} onChange={setWish} />
            <Button disabled={busy || !wish.trim()} onClick={() => run(answer(false))}>
              Send back
            </Button>
          </div>
          {refusal && <Notice tone="bad">{refusal}</Notice>}
          <div className="dialog-actions">
            <ReviewButton task={task} />
            <span className="grow" />
            <Button disabled={busy} onClick={() => run(decline)}>
              Decline
            </Button>
            <Button variant="primary" busy={busy} onClick={() => run(answer(true))}>
              Use these checks
            </Button>
          </div>
        </Dialog>
      )}
    </>
  );
}
