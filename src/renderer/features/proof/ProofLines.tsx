import { Check, Info, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Proof, Trial } from '../../../core/proof/proof';
import { type ProofLine, proofLines } from '../../../core/proof/words';
import { Disclosure } from '../../ui/Disclosure';
import { Few } from '../../ui/Few';
import { STATUSES, type Tone } from '../../ui/Status';
import { FileNames } from '../files/FileNames';
import { useRunContext } from '../run/context';
import { jobName, TRIAL_NAMES } from '../run/jobWords';
import { JobLine } from '../run/side/JobLine';
import { TestLine } from './TestLine';

const ICONS: Record<ProofLine['tone'], LucideIcon> = { good: Check, info: Info, attention: TriangleAlert };
/** Stands in for the terminal of a baseline that came from the cache. No job has this id. */
const CACHED = 0;

export const CACHED_WORDS =
  'The result before the work is from an earlier run on the same files, so its terminal is not here.';

/** Each sentence of a proof, which opens to what it rests on. */
export function ProofLines({ proof }: { proof: Proof }): ReactNode {
  const { sessions: jobs, level } = proof;
  const shown = jobs.before?.length === 0 ? { ...proof, sessions: { ...jobs, before: [CACHED] } } : proof;
  const tones: Record<ProofLine['tone'], Tone> = {
    good: STATUSES[level].tone,
    info: 'neutral',
    attention: 'attention',
  };
  return (
    <div>
      {proofLines(shown).map((line) => {
        const Icon = ICONS[line.tone];
        const words = (
          <>
            <Icon className="status-icon" data-tone={tones[line.tone]} />
            <span className="grow">{line.text}</span>
          </>
        );
        return (
          <Disclosure key={line.text} line={words}>
            {line.entries.length + line.jobs.length > 0 && <Grounds proof={proof} line={line} />}
          </Disclosure>
        );
      })}
    </div>
  );
}

function Grounds({ proof, line: { entries, files, jobs } }: { proof: Proof; line: ProofLine }): ReactNode {
  const { state } = useRunContext();
  // One task's check can be the next one's baseline, so a terminal is named by its part in this proof.
  const partOf = (id: number): string => {
    const trial = (Object.keys(TRIAL_NAMES) as Trial[]).find((each) => proof.sessions[each]?.includes(id));
    return trial ? TRIAL_NAMES[trial] : 'after the work';
  };
  return (
    <>
      {files ? (
        <FileNames files={entries.map(({ name }) => ({ path: name }))} isYours={files === 'yours'} />
      ) : (
        <Few rows={[...entries.entries()]} first={5}>
          {([at, test]) => <TestLine key={at} test={test} caption="Before, it failed with" />}
        </Few>
      )}
      {jobs.includes(CACHED) && <p className="faint">{CACHED_WORDS}</p>}
      {jobs
        .flatMap((id) => state.jobs[id - 1] ?? [])
        .map((job) => (
          <JobLine key={job.id} job={job} title={`${partOf(job.id)} · ${jobName(state, job)}`} isBrief />
        ))}
    </>
  );
}
