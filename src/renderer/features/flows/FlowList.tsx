import type { ReactNode } from 'react';
import type { FlowEntry } from '../../../core/api/flows';
import { statusWords } from '../../../core/run/words';
import { showFlow } from '../../store/navigation';
import type { Queried } from '../../store/queries';
import { Notice } from '../../ui/Notice';
import { Section } from '../../ui/Page';
import { StatusBadge } from '../../ui/Status';
import { runStatus } from '../runs/runStatus';

export function FlowList({ project, flows }: { project: string; flows: Queried<FlowEntry[]> }): ReactNode {
  if (flows.error) return <Notice tone="bad">The flows could not be listed. {flows.error.message}</Notice>;
  if (!flows.data?.length) return null;
  return (
    <Section title="Your flows">
      <div className="card rows">
        {flows.data.map(({ name, flow, problem, unfinished }) => (
          <button key={name} type="button" className="run-row row pressable" onClick={() => showFlow(project, name)}>
            <span className="grow">
              <strong className="truncate">{name}</strong>
              <span className="faint truncate">{problem ?? flow?.loops.map((loop) => loop.name).join(' → ')}</span>
            </span>
            {problem && <StatusBadge status="failed">Broken</StatusBadge>}
            {unfinished && <StatusBadge status={runStatus(unfinished)}>{statusWords(unfinished)}</StatusBadge>}
          </button>
        ))}
      </div>
    </Section>
  );
}
