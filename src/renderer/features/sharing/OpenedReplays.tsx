import { useQuery } from '@tanstack/react-query';
import { Film, SquareTerminal, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { RECORDING_FLOW } from '../../../core/formats/shared-files';
import type { RunSummary } from '../../../core/run/summary';
import { durationWords, statusWords } from '../../../core/run/words';
import { showReplay } from '../../store/navigation';
import { queries } from '../../store/queries';
import { IconButton } from '../../ui/Button';
import { Few } from '../../ui/Few';
import { Notice } from '../../ui/Notice';
import { Section } from '../../ui/Page';
import { agoWords } from '../../ui/words';
import { deleteRun } from '../runs/deleteRun';

export function OpenedReplays(): ReactNode {
  const { data, error, refetch } = useQuery(queries.sharing.opened.queryOptions());
  if (error) return <Notice tone="attention">The opened replays could not be listed. {error.message}</Notice>;
  if (!data?.length) return null;
  return (
    <Section title="Opened replays">
      <div className="card rows">
        <Few rows={data} first={3}>
          {(run) => <Row key={run.id} run={run} onChange={refetch} />}
        </Few>
      </div>
    </Section>
  );
}

function Row({ run, onChange }: { run: RunSummary; onChange: () => void }): ReactNode {
  const isRecording = run.flow === RECORDING_FLOW;
  const facts = [
    isRecording ? 'Terminal recording' : statusWords(run),
    agoWords(run.startedAt),
    durationWords(run.elapsedMs),
  ];
  return (
    <div className="home-row home-project row">
      {isRecording ? <SquareTerminal className="faint" /> : <Film className="faint" />}
      <button type="button" className="grow" onClick={() => showReplay(run.project, run.id)}>
        <strong className="truncate">{run.title}</strong>
        <span className="faint truncate">{facts.join(' · ')}</span>
      </button>
      <IconButton label={`Delete ${run.title}`} icon={Trash2} onClick={() => deleteRun(run.project, run, onChange)} />
    </div>
  );
}
