import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RunSummary } from '../../../core/run/summary';
import { api } from '../../store/api';
import { showRunOrGroup } from '../../store/navigation';
import { Button } from '../../ui/Button';
import { StatusIcon } from '../../ui/Status';
import { agoWords, folderName } from '../../ui/words';

export function InterruptedRuns({ runs, onChange }: { runs: RunSummary[]; onChange: () => void }): ReactNode {
  if (runs.length === 0) return null;
  return (
    <ul className="card rows home-interrupted" aria-label="Interrupted runs">
      {runs.map((run) => (
        <Offer key={run.id} summary={run} onChange={onChange} />
      ))}
    </ul>
  );
}

function Offer({ summary, onChange }: { summary: RunSummary; onChange: () => void }): ReactNode {
  const { project, id: run, title, startedAt } = summary;
  const resume = async (): Promise<void> => {
    await api.runs.resume({ project, run });
    showRunOrGroup(summary);
  };
  return (
    <li className="home-row row">
      <StatusIcon status="interrupted" />
      <button type="button" className="grow" onClick={() => showRunOrGroup(summary)}>
        <strong className="truncate">{title}</strong>
        <span className="faint truncate">
          Interrupted in {folderName(project)} · started {agoWords(startedAt)} · its work so far is kept
        </span>
      </button>
      <Button variant="ghost" act={() => api.runs.stop({ project, run }).then(onChange)}>
        Put away
      </Button>
      <Button icon={Play} act={resume}>
        Resume
      </Button>
    </li>
  );
}
