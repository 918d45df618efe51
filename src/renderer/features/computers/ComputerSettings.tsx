import { useQuery } from '@tanstack/react-query';
import { Plus, RefreshCw, Server } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TroubleKind } from '../../../core/computers/trouble';
import type { Computer, Inspection } from '../../../core/computers/types';
import { api } from '../../store/api';
import { queries, refresh } from '../../store/queries';
import { attempt } from '../../store/useAction';
import { Button, IconButton, QuietButton } from '../../ui/Button';
import { Notice } from '../../ui/Notice';
import { Failed, Loading } from '../../ui/Placeholder';
import { type Status, StatusBadge } from '../../ui/Status';
import { toast } from '../../ui/Toasts';
import { noteToolsChangedOn } from '../home/toolsOn';
import { showAddComputer } from './adding';
import { ComputerTools } from './ComputerTools';
import { TroubleNotice } from './TroubleNotice';
import { useInspection } from './useInspection';
import './Computers.css';

const TROUBLES: Partial<Record<TroubleKind, [Status, string]>> = {
  'key-unknown': ['waiting', 'Key not confirmed'],
  'key-changed': ['failed', 'Key changed'],
  'sign-in-refused': ['waiting', 'Not let in'],
};

export function ComputerSettings(): ReactNode {
  const { data, error, refetch } = useQuery(queries.computers.list.queryOptions());
  if (error) return <Failed title="Your computers could not be read" message={error.message} onRetry={refetch} />;
  if (!data) return <Loading />;
  return (
    <>
      {data.map((computer) => (
        <ComputerCard key={computer.host} computer={computer} />
      ))}
      <div className="row">
        <Button icon={Plus} onClick={() => showAddComputer()}>
          Add a computer
        </Button>
        {data.length === 0 && <span className="faint">None has been added yet.</span>}
      </div>
    </>
  );
}

function standingOf(inspection: Inspection | undefined): [Status, string] {
  if (!inspection?.found) return (inspection && TROUBLES[inspection.trouble.kind]) ?? ['interrupted', 'Not reachable'];
  return inspection.found.command === 'current' ? ['done', 'Reachable'] : ['waiting', 'Reachable'];
}

async function remove({ host }: Computer): Promise<void> {
  const relist = (): void => refresh(queries.computers.list.key());
  const removed = await api.computers.remove({ host });
  relist();
  // One that goes by its address may have a longer name than can be given.
  const name = removed.name === host ? undefined : removed.name;
  const undo = { label: 'Undo', act: () => attempt(() => api.computers.add({ host, name }).then(relist)) };
  toast(`${removed.name} was removed. Its files and runs were left alone.`, 'info', undo);
}

function ComputerCard({ computer }: { computer: Computer }): ReactNode {
  const { name, host } = computer;
  const { data: last, error, isPending, isFetching, refetch } = useInspection(host);
  const data = error ? undefined : last;
  const { trouble, found } = data ?? {};
  const [status, word] = isPending ? (['running', 'Connecting'] as const) : standingOf(data);
  const isCurrent = found?.command === 'current';
  const mend = (label: string): ReactNode => (
    <Button size="small" onClick={() => showAddComputer(computer)}>
      {label}
    </Button>
  );
  const checkAgain = (): Promise<unknown> => Promise.all([refetch(), isCurrent && noteToolsChangedOn(computer)]);
  const about = [name !== host && host, found?.system, found?.build && `Ralph Studio ${found.build}`];
  return (
    <section className="card computer-list" aria-label={name}>
      <div className="computer-heading row">
        <Server />
        <div className="grow">
          <h3 className="truncate" title={name}>
            {name}
          </h3>
          <p className="faint prose">{about.filter(Boolean).join(' · ')}</p>
        </div>
        <StatusBadge status={status}>{word}</StatusBadge>
        {(trouble?.key || trouble?.kind === 'sign-in-refused') && mend('Connect…')}
        <IconButton label="Check again" icon={RefreshCw} disabled={isFetching} act={checkAgain} />
        <QuietButton act={() => remove(computer)}>Remove</QuietButton>
      </div>
      {isCurrent && <ComputerTools computer={computer} />}
      {!isCurrent && !isPending && (
        <div className="computer-trouble stack">
          {error && <Notice tone="bad">{error.message}</Notice>}
          {trouble && <TroubleNotice trouble={trouble} />}
          {found && (
            <Notice tone="attention" action={mend(found.command === 'other' ? 'Update…' : 'Install…')}>
              {found.command === 'other' ? 'It has another version of Ralph Studio.' : 'Ralph Studio is not there.'}{' '}
              Runs can be sent there once it has this one.
            </Notice>
          )}
        </div>
      )}
    </section>
  );
}
