// What a computer needs next, one step at a time.
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { Findings } from '../../../core/computers/types';
import { findingLines, installWords, keyWords } from '../../../core/computers/words';
import { api } from '../../store/api';
import { setDraft } from '../../store/drafts';
import { queries } from '../../store/queries';
import { useFormAction } from '../../store/useAction';
import { Button } from '../../ui/Button';
import { CopyButton } from '../../ui/CopyButton';
import { TextField } from '../../ui/Field';
import { Notice } from '../../ui/Notice';
import { Loading } from '../../ui/Placeholder';
import { StatusIcon } from '../../ui/Status';
import { ADDRESS_DRAFT } from './AddressForm';
import { closeAddComputer, showAddComputer, type Target } from './adding';
import { ComputerTools } from './ComputerTools';
import { TroubleNotice } from './TroubleNotice';
import { useInspection } from './useInspection';

export function Connection({ host, name: wanted }: Target): ReactNode {
  const { data, error, isFetching, refetch } = useInspection(host);
  const added = useQuery(queries.computers.list.queryOptions());
  const [passphrase, setPassphrase] = useState('');
  const { run, busy, refusal } = useFormAction(async (step?: () => Promise<unknown>) => {
    await step?.();
    await Promise.all([refetch(), added.refetch()]);
  });
  const name = wanted || data?.name || host;
  const isAdded = added.data?.some((each) => each.host === data?.host) ?? false;
  if (!data && !error) return <Loading>Connecting to {name}…</Loading>;

  const add = async (): Promise<void> => {
    await api.computers.add({ host, name: wanted });
    if (!isAdded) setDraft(ADDRESS_DRAFT, undefined);
  };
  // Each step has a form of its own, so that a second Enter agrees to nothing that has not been read.
  const stage = data?.trouble?.key?.host ?? data?.trouble?.kind ?? data?.found?.command;
  const isWeighty = Boolean(data?.trouble?.key || (data?.found && data.found.command !== 'current'));
  const ending = (label: string, step?: () => Promise<unknown>, before?: ReactNode): ReactNode => (
    <form
      key={stage}
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        void run(step);
      }}
    >
      {before}
      {refusal && <Notice tone="bad">{refusal}</Notice>}
      <div className="dialog-actions">
        {!isAdded && <Button onClick={() => showAddComputer()}>Back</Button>}
        <Button onClick={closeAddComputer}>{busy ? 'Close' : 'Cancel'}</Button>
        <Button type="submit" variant="primary" data-weighty={isWeighty || undefined} busy={busy || isFetching}>
          {label}
        </Button>
      </div>
    </form>
  );

  if (error || !data) return ending('Try again', undefined, <Notice tone="bad">{error?.message}</Notice>);
  const { trouble, found } = data;
  if (trouble?.key) {
    const { type, fingerprint, file } = trouble.key;
    return ending(
      'Trust this key',
      () => api.computers.trust({ host, fingerprint }),
      <>
        <p className="prose">{keyWords(trouble.key, name)}</p>
        <div className="computer-key framed row">
          <code className="grow mono prose">{fingerprint}</code>
          <CopyButton label="Copy the fingerprint" text={fingerprint} />
        </div>
        <p className="faint prose">
          The key is of the kind {type}. Trusting it adds it to {file}.
        </p>
      </>,
    );
  }
  if (trouble) {
    const isLocked = trouble.kind === 'sign-in-refused';
    const unlock = (): Promise<unknown> => api.computers.unlock({ host, passphrase }).then(() => setPassphrase(''));
    return ending(
      isLocked && passphrase ? 'Unlock' : 'Try again',
      isLocked && passphrase ? unlock : undefined,
      <>
        <TroubleNotice trouble={trouble} />
        {isLocked && (
          <TextField
            label="Passphrase of your key"
            hint="If it has one. It is not saved: your SSH agent keeps the key unlocked."
            type="password"
            value={passphrase}
            onChange={setPassphrase}
          />
        )}
      </>,
    );
  }
  if (found.obstacle || found.command !== 'current') {
    const install = (): Promise<void> => api.computers.install({ host, isAgreed: true }).then(add);
    const verb = found.command === 'other' ? 'Update' : 'Install';
    return ending(
      found.obstacle ? 'Check again' : verb,
      found.obstacle ? undefined : install,
      <>
        <FindingList found={found} />
        <Notice tone={found.obstacle ? 'bad' : 'info'}>{found.obstacle ?? installWords(found, name)}</Notice>
        {busy && !found.obstacle && <p role="status">Installing. If npm is needed, this takes a few minutes.</p>}
      </>,
    );
  }
  if (!isAdded) return ending('Add', add, <FindingList found={found} />);
  return (
    <>
      <p className="soft prose">
        {name} is added. Its agents have sign-ins of their own, and nothing is copied from this computer.
      </p>
      <div className="card computer-list">
        <ComputerTools computer={data} />
      </div>
      <div className="dialog-actions">
        <Button variant="primary" onClick={closeAddComputer}>
          Done
        </Button>
      </div>
    </>
  );
}

function FindingList({ found }: { found: Findings }): ReactNode {
  return (
    <ul className="computer-findings" aria-label="What is there">
      {findingLines(found).map(({ title, detail, isThere }) => (
        <li key={title}>
          <StatusIcon status={isThere ? 'done' : 'todo'} />
          <strong>{title}</strong>
          <span className="soft prose">{detail}</span>
        </li>
      ))}
    </ul>
  );
}
