import type { ReactNode } from 'react';
import { LEVEL_WORDS } from '../../../core/proof/words';
import { taskLabel } from '../../../core/run/activity';
import { proofOfTask } from '../../../core/run/summary';
import type { Task } from '../../../core/run/task';
import { Disclosure } from '../../ui/Disclosure';
import { Few } from '../../ui/Few';
import { Section } from '../../ui/Page';
import { StatusBadge, StatusIcon } from '../../ui/Status';
import { FilesOfTask } from '../files/place';
import { ProofLines } from './ProofLines';
import { tallyWords } from './tally';

/** What was shown of each of these tasks that has a proof. */
export function Proofs({ tasks }: { tasks: Task[] }): ReactNode {
  const proved = tasks.flatMap((task) => {
    const proof = proofOfTask(task);
    return proof ? { task, proof } : [];
  });
  const [first] = proved;
  if (!first) return null;
  if (tasks.length === 1) {
    return (
      <Section title="Proof" extra={<StatusBadge status={first.proof.level} />}>
        <FilesOfTask value={first.task.key}>
          <ProofLines proof={first.proof} />
        </FilesOfTask>
      </Section>
    );
  }
  return (
    <Section title="Proof" extra={<span className="faint">{tallyWords(tasks)}</span>}>
      <Few rows={proved}>
        {({ task, proof }) => (
          <Disclosure
            key={task.key}
            startsOpen={proved.length === 1}
            line={
              <>
                <StatusIcon status={proof.level} />
                <span className="grow truncate">{taskLabel(task)}</span>
                <span className="faint">{LEVEL_WORDS[proof.level]}</span>
              </>
            }
          >
            <FilesOfTask value={task.key}>
              <ProofLines proof={proof} />
            </FilesOfTask>
          </Disclosure>
        )}
      </Few>
    </Section>
  );
}
