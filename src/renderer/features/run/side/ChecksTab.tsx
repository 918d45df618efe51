import { ShieldOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { runCheckWords } from '../../../../core/run/command-words';
import type { Job } from '../../../../core/run/state';
import { showProject } from '../../../store/navigation';
import { Button } from '../../../ui/Button';
import { Few } from '../../../ui/Few';
import { Empty } from '../../../ui/Placeholder';
import { Commands } from '../../project/Commands';
import { SetUpChecksForRun } from '../../proposals/SetUpChecksButton';
import { useRunContext } from '../context';
import { jobSubject } from '../jobWords';
import { JobLine } from './JobLine';

/** Each check, with every time that it ran, newest first. */
export function ChecksTab(): ReactNode {
  const { state, ref, isReadOnly } = useRunContext();
  const jobs = state.jobs.filter((job) => job.kind === 'check').reverse();
  const commands = [
    ...new Set([...state.settings.checks.map(({ command }) => command), ...jobs.map(({ label }) => label)]),
  ];
  if (commands.length === 0) {
    const add = !isReadOnly && (
      <>
        <SetUpChecksForRun />
        <Button size="small" onClick={() => showProject(ref.project, 'settings')}>
          Add a check
        </Button>
      </>
    );
    return (
      <Empty icon={ShieldOff} title="No checks" action={add}>
        Without one, only the agent’s word says that the work is right.
      </Empty>
    );
  }
  const line = (job: Job): ReactNode => <JobLine key={job.id} job={job} title={jobSubject(state, job)} />;
  return (
    <div className="side-page stack">
      {commands.map((command) => {
        const runs = jobs.filter(({ label }) => label === command);
        return (
          <section key={command} className="section column" aria-label={runCheckWords(state, command)}>
            <h2 title={command}>{runCheckWords(state, command)}</h2>
            <Commands commands={[command]} />
            {runs.length === 0 && <p className="faint">It has not run.</p>}
            <Few rows={runs}>{line}</Few>
          </section>
        );
      })}
    </div>
  );
}
