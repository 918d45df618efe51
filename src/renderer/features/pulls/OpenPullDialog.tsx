import { GitPullRequest } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { taskLabel } from '../../../core/run/activity';
import type { PullPer } from '../../../core/run/pulls/model';
import { turningRefusal } from '../../../core/run/pulls/refusals';
import type { RunState } from '../../../core/run/state';
import { isTaskVerified } from '../../../core/run/summary';
import { countWords } from '../../../core/run/words';
import { api } from '../../store/api';
import { useFormAction } from '../../store/useAction';
import { Button } from '../../ui/Button';
import { Choice } from '../../ui/Choice';
import { Dialog } from '../../ui/Dialog';
import { Checkbox } from '../../ui/Field';
import { Notice } from '../../ui/Notice';
import { useForge } from '../forge/useForge';
import { useRunContext } from '../run/context';
import { canSend, Destination } from './Destination';
import { countApart, unfinishedOf, workOf } from './opening';
import { MERGES, PER_LABEL, PER_OPTIONS } from './options';

interface Props {
  state: RunState;
  onClose: () => void;
}

export function OpenPullDialog({ onClose }: Pick<Props, 'onClose'>): ReactNode {
  // The words stay as they were read while the run sets out.
  const [state] = useState(useRunContext().state);
  const refusal = turningRefusal(state, 'pr');
  return (
    <Dialog title="Open a pull request" onClose={onClose}>
      {refusal ? <Notice tone="attention">{refusal}</Notice> : <Form state={state} onClose={onClose} />}
    </Dialog>
  );
}

function Form({ state, onClose }: Props): ReactNode {
  const { ref } = useRunContext();
  const forge = useForge(ref.project).data;
  const unfinished = unfinishedOf(state);
  const [mayPart] = useState(() => state.spec.flow.loops.length === 1 && countApart(state) + unfinished.length > 1);
  const [per, setPer] = useState<PullPer>((mayPart && state.settings.pullPer) || 'run');
  const [merges, setMerges] = useState(false);
  const open = useFormAction(() => api.pulls.open({ ...ref, per, merges }).then(onClose));
  const goingOn = unfinished.filter(({ status }) => status !== 'failed').length;
  const draft = draftWords(state, per);
  return (
    <>
      <div className="wrap">
        <Destination project={ref.project} />
      </div>
      <p className="soft">
        The work is put on top of what your team has shared, and checked there again. Nothing else of yours is sent
        {state.changes.length > 0 ? ', and your project keeps what it has.' : '.'}
        {goingOn > 0 && ` The run also goes on with ${countWords(goingOn, 'unfinished task')}.`}
      </p>
      {mayPart && <Choice label={PER_LABEL} options={Object.values(PER_OPTIONS)} value={per} onChange={setPer} />}
      {draft && <Notice>{draft}</Notice>}
      <Checkbox {...MERGES} checked={merges} onChange={setMerges} />
      {open.refusal && <Notice tone="bad">{open.refusal}</Notice>}
      <div className="dialog-actions">
        <Button onClick={onClose}>Cancel</Button>
        <Button
          variant="primary"
          icon={GitPullRequest}
          disabled={!canSend(forge)}
          busy={open.busy}
          onClick={() => open.run()}
        >
          {per === 'task' ? 'Open them' : 'Open it'}
        </Button>
      </div>
    </>
  );
}

function draftWords(state: RunState, per: PullPer): string | undefined {
  const failed = state.tasks.filter(({ status }) => status === 'failed');
  const doubted = [...workOf(state).filter((task) => !isTaskVerified(task)), ...(per === 'run' ? failed : [])];
  const [first] = doubted;
  if (!first) return undefined;
  const which = `“${taskLabel(first)}”${doubted.length > 1 ? ` and ${countWords(doubted.length - 1, 'other task')}` : ''}`;
  const why = `no check has verified ${which}`;
  if (per === 'run') return `It will be a draft, because ${why}.`;
  return `${doubted.length === workOf(state).length ? 'They will be drafts' : 'There will be a draft among them'}, because ${why}.`;
}
