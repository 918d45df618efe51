import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { TRIAL_WORDS } from '../../../core/proof/words';
import type { History } from '../../../core/run/replay';
import type { Job, RunState } from '../../../core/run/state';
import { spendOf } from '../../../core/run/summary';
import { costWords, durationWords, toolWords } from '../../../core/run/words';
import { type Queried, queries } from '../../store/queries';
import { Dialog } from '../../ui/Dialog';
import { BareSelect, optionsOf } from '../../ui/Field';
import { Notice } from '../../ui/Notice';
import { Output } from '../../ui/Output';
import { Loading } from '../../ui/Placeholder';
import { StatusBadge, StatusIcon } from '../../ui/Status';
import { Tabs } from '../../ui/Tabs';
import { tokenWords } from '../../ui/words';
import { FilesOfTask } from '../files/place';
import { useRunContext } from '../run/context';
import { jobName, jobTitle } from '../run/jobWords';
import { FramedPatch } from '../run/side/Patch';
import { jobLook } from '../run/taskLook';
import './Replay.css';

type Aspect = 'prompt' | 'result' | 'checks' | 'changes' | 'tools';

export interface Details {
  session: number;
  aspect: Aspect;
}

interface Subject {
  /** The whole run, so that a try shows how it ended wherever the playhead is. */
  state: RunState;
  history: History;
  job: Job;
}

const ASPECTS: { value: Aspect; title: string; Body: (subject: Subject) => ReactNode }[] = [
  { value: 'prompt', title: 'Prompt', Body: Prompt },
  { value: 'result', title: 'Result', Body: Result },
  { value: 'checks', title: 'Checks', Body: Checks },
  { value: 'changes', title: 'Changes', Body: Changes },
  { value: 'tools', title: 'Tools', Body: Tools },
];

/** All that is known of one try, alone or beside another try of its stage. */
export function JobDialog(props: Omit<Subject, 'job'> & { details: Details; onClose: () => void }): ReactNode {
  const { state, history, details, onClose } = props;
  const [aspect, setAspect] = useState(details.aspect);
  const [other, setOther] = useState(0);
  const job = state.jobs[details.session - 1];
  if (!job) return null;
  const tries = state.jobs.filter(
    ({ kind, item, stage }) => kind === 'turn' && item === job.item && stage === job.stage,
  );
  const shown = tries.filter(({ id }) => id === job.id || id === other);
  const comparison = tries.length > 1 && (
    <BareSelect
      className="job-comparison"
      label="Compare with"
      value={other}
      onChange={(picked) => setOther(Number(picked))}
    >
      <option value={0}>Compare with…</option>
      {optionsOf(tries.filter((each) => each !== job).map((each) => [each.id, jobTitle(state, each)]))}
    </BareSelect>
  );
  const tabs = ASPECTS.map(({ value, title, Body }) => ({
    value,
    title,
    content: (
      <div className="job-columns abreast">
        {shown.map((each) => (
          <section key={each.id} className="stack" aria-label={jobTitle(state, each)}>
            <Facts state={state} history={history} job={each} />
            <FilesOfTask value={each.item}>
              <Body state={state} history={history} job={each} />
            </FilesOfTask>
          </section>
        ))}
      </div>
    ),
  }));
  return (
    <Dialog title={other ? 'Two tries compared' : 'Details of the try'} wide extra={comparison} onClose={onClose}>
      <div className="job-details">
        <Tabs label="Details of the try" tabs={tabs} value={aspect} onChange={setAspect} />
      </div>
    </Dialog>
  );
}

function Facts({ state, job }: Subject): ReactNode {
  const { startedAt, endedAt, usage } = job;
  const { status, note } = jobLook(job);
  const facts = [
    endedAt !== undefined && durationWords(endedAt - startedAt),
    endedAt !== undefined && costWords(spendOf([job])),
    usage && usage.inputTokens > 0 && tokenWords(usage),
  ];
  return (
    <div>
      <div className="row">
        <h3 className="truncate">{jobTitle(state, job)}</h3>
        <StatusBadge status={status}>{note}</StatusBadge>
      </div>
      <p className="faint">{facts.filter(Boolean).join(' · ')}</p>
    </div>
  );
}

function Fetched<Value>({
  query: { data, error },
  children,
}: {
  query: Queried<Value>;
  children: (value: Value) => ReactNode;
}): ReactNode {
  if (error) return <Notice>{error.message}</Notice>;
  return data === undefined ? <Loading /> : children(data);
}

function Prompt({ job: { id } }: Subject): ReactNode {
  const { project, run } = useRunContext().ref;
  const query = useQuery(queries.sessions.prompt.queryOptions({ input: { project, run, session: id } }));
  return <Fetched query={query}>{(prompt) => <Output label="Prompt">{prompt}</Output>}</Fetched>;
}

function Result({ job: { result, failure } }: Subject): ReactNode {
  if (!result) return <p className="soft prose">{failure?.message ?? 'It has given no result.'}</p>;
  return (
    <>
      <p className="prose">{result.summary ?? result.question ?? result.findings}</p>
      <Output label="Result">{JSON.stringify(result, undefined, 2)}</Output>
    </>
  );
}

function Checks({ state, history, job }: Subject): ReactNode {
  const later = state.jobs.filter(({ id, item }) => id > job.id && item === job.item);
  const nextTry = later.find(({ kind }) => kind === 'turn')?.id ?? Number.POSITIVE_INFINITY;
  const checks = later.filter(({ id, kind }) => kind === 'check' && id < nextTry);
  if (checks.length === 0) return <p className="soft">No check ran after this try.</p>;
  const ownFirst = checks.toSorted((a, b) => Number(Boolean(a.trial)) - Number(Boolean(b.trial)));
  return ownFirst.map((check) => {
    const { id, label, trial } = check;
    const [{ status, note }, output] = [jobLook(check), history.outputs.get(id)];
    return (
      <div key={id} className="stack">
        <div className="row">
          <StatusIcon status={status} />
          <span className="truncate" title={label}>
            {jobName(state, check)}
          </span>
          <span className="faint">{trial ? `${TRIAL_WORDS[trial]}: ${note.toLowerCase()}` : note}</span>
        </div>
        {(output || !trial) && (
          <Output label={`Output of ${jobName(state, check)}`}>{output || 'It printed nothing.'}</Output>
        )}
      </div>
    );
  });
}

function Changes({ job: { id } }: Subject): ReactNode {
  const { project, run } = useRunContext().ref;
  const query = useQuery(queries.replay.diff.queryOptions({ input: { project, run, session: id } }));
  return (
    <Fetched query={query}>
      {({ patch, cut }) => (
        <>
          {cut && <Notice>This is the first megabyte of a larger change.</Notice>}
          {patch ? <FramedPatch>{patch}</FramedPatch> : <p className="soft">This try changed no file.</p>}
        </>
      )}
    </Fetched>
  );
}

function Tools({ job: { id, tools } }: Subject): ReactNode {
  const { project, run } = useRunContext().ref;
  const query = useQuery(queries.replay.outlines.queryOptions({ input: { project, run, sessions: [id] } }));
  return (
    <Fetched query={query}>
      {([outline]) => {
        const calls = outline?.markers.map(([, label]) => label).join('\n');
        return (
          <>
            <p className="soft">{toolWords(tools) || (!calls && 'It reported no use of a tool.')}</p>
            {calls && <Output label="Tool calls">{calls}</Output>}
          </>
        );
      }}
    </Fetched>
  );
}
