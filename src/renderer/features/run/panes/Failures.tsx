import type { ReactNode } from 'react';
import { labelOf } from '../../../../core/proof/proof';
import type { Job } from '../../../../core/run/state';
import { countWords } from '../../../../core/run/words';
import { Disclosure } from '../../../ui/Disclosure';
import { Few } from '../../../ui/Few';
import { Scroller } from '../../../ui/Scroller';
import { STATUSES } from '../../../ui/Status';
import { TestLine } from '../../proof/TestLine';
import { useRunContext } from '../context';
import { jobLook } from '../taskLook';

/** What failed, above a check's terminal, in which it may have scrolled far out of view. */
export function Failures({ job }: { job: Job }): ReactNode {
  const { state } = useRunContext();
  const { status, trial, failed = [], failedLines: lines } = job;
  if (status !== 'failed') return null;
  const excused = new Set(trial === 'before' ? [] : state.excused);
  const tests = failed.filter((test) => !excused.has(labelOf(test)));
  if (tests.length === 0 && !lines) return null;
  const title = (
    <strong className="grow">{lines ? 'Where it failed' : `${countWords(tests.length, 'test')} failed`}</strong>
  );
  return (
    <div className="pane-failures" data-tone={STATUSES[jobLook(job).status].tone}>
      <Disclosure line={title} startsOpen>
        <Scroller label="What failed" className="stack">
          {lines && <pre className="prose">{lines}</pre>}
          <Few rows={[...tests.entries()]}>{([at, test]) => <TestLine key={at} test={test} />}</Few>
        </Scroller>
      </Disclosure>
    </div>
  );
}
