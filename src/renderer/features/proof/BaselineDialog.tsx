import { SquareTerminal } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type Baseline, labelOf } from '../../../core/proof/proof';
import { runCheckWords } from '../../../core/run/command-words';
import { isActive } from '../../../core/run/state';
import { isResumable, proofOfTask } from '../../../core/run/summary';
import { api } from '../../store/api';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Few } from '../../ui/Few';
import { Checkbox } from '../../ui/Field';
import { Output } from '../../ui/Output';
import { Scroller } from '../../ui/Scroller';
import { Badge } from '../../ui/Status';
import { Commands } from '../project/Commands';
import { useRunContext } from '../run/context';
import { CACHED_WORDS } from './ProofLines';
import { TestName } from './TestLine';

interface BaselineDialogProps {
  title: string;
  baseline: Baseline;
  onClose: () => void;
}

/** The tests that failed before the work, of which the person can let some go on failing. */
export function BaselineDialog({ title, baseline, onClose }: BaselineDialogProps): ReactNode {
  const { state, ref, isReadOnly, openJob } = useRunContext();
  const { failing, failedChecks, sessions: jobs } = baseline;
  const [ticked, setTicked] = useState<ReadonlySet<string>>(new Set());
  const excused = new Set(state.excused);
  const mended = new Set(state.tasks.flatMap((task) => proofOfTask(task)?.fixed.map(labelOf) ?? []));
  const canGoOn = !isReadOnly && (isActive(state.status) || isResumable(state));
  const open = new Set(canGoOn ? failing.map(labelOf).filter((test) => !excused.has(test) && !mended.has(test)) : []);
  const tests = [...open].filter((test) => ticked.has(test));
  const excuse = (): Promise<unknown> => api.runs.excuse({ ...ref, tests }).then(onClose);
  const toggle = (label: string): void =>
    setTicked(new Set(ticked.has(label) ? tests.filter((test) => test !== label) : [...tests, label]));
  const terminal = jobs.find((id) => state.jobs[id - 1]?.status === 'failed') ?? jobs[0];
  const showTerminal = (id: number): void => {
    openJob(id);
    onClose();
  };

  return (
    <Dialog title={title} wide={failing.length > 0} onClose={onClose}>
      <p className="soft">
        The checks ran on your project as it was.{' '}
        {open.size > 0 && 'The work has to make these tests pass. Tick those that are no part of it.'}
        {open.size > 0 && !isActive(state.status) && ' The run then goes on.'}
        {failing.length === 0 && 'They gave no result for each test, so they have to pass as a whole.'}
      </p>
      {failing.length === 0 && (
        <>
          <p>{failedChecks.map((command) => runCheckWords(state, command)).join(', ')}</p>
          <Commands commands={failedChecks} />
        </>
      )}
      {open.size > 1 && (
        <Checkbox
          label={`All ${open.size}`}
          checked={tests.length === open.size}
          onChange={(isTicked) => setTicked(isTicked ? open : new Set())}
        />
      )}
      {failing.length > 0 && (
        <Scroller label="Tests that failed" className="baseline-tests stack">
          <Few rows={failing} first={20}>
            {(test) => {
              const label = labelOf(test);
              return (
                <div key={label} className="test-line">
                  {open.has(label) ? (
                    <label className="checkbox">
                      <input type="checkbox" checked={ticked.has(label)} onChange={() => toggle(label)} />
                      <TestName {...test} />
                    </label>
                  ) : (
                    <div className="row">
                      <TestName {...test} />
                      {mended.has(label) ? (
                        <Badge tone="good">Passes now</Badge>
                      ) : (
                        excused.has(label) && <Badge>May go on failing</Badge>
                      )}
                    </div>
                  )}
                  {test.message && <Output label={`Failure of ${test.name}`}>{test.message}</Output>}
                </div>
              );
            }}
          </Few>
        </Scroller>
      )}
      {terminal === undefined && <p className="faint">{CACHED_WORDS}</p>}
      <div className="dialog-actions">
        {terminal !== undefined && (
          <Button icon={SquareTerminal} onClick={() => showTerminal(terminal)}>
            Show the terminal
          </Button>
        )}
        {open.size > 0 && (
          <Button variant="primary" disabled={tests.length === 0} act={excuse}>
            These may go on failing
          </Button>
        )}
      </div>
    </Dialog>
  );
}
