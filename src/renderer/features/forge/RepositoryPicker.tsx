import { useQuery } from '@tanstack/react-query';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { cloneableAddress } from '../../../core/forge/address';
import { hostOf, likelyRoot } from '../../../core/forge/sites';
import { api } from '../../store/api';
import { queries } from '../../store/queries';
import { Button } from '../../ui/Button';
import { Disclosure } from '../../ui/Disclosure';
import { optionsOf, Select, TextField } from '../../ui/Field';
import { Notice } from '../../ui/Notice';
import { Failed, Loading } from '../../ui/Placeholder';
import { type Tab, Tabs } from '../../ui/Tabs';
import { Account } from './Account';
import { FieldForm } from './FieldForm';
import { RepositoryList } from './RepositoryList';
import { SignIn } from './SignIn';
import type { RepositoryChoice } from './useRepositoryChoice';

interface PickerProps {
  choice: RepositoryChoice;
  onEnter: () => void;
}

/** One of the person's repositories, or any by its address. It holds forms, so it cannot lie in one. */
export function RepositoryPicker({ choice, onEnter }: PickerProps): ReactNode {
  const byAddress = (
    <TextField
      label="Repository address"
      placeholder="https://github.com/team/shop"
      maxLength={2000}
      hint="An https or SSH address. A public repository needs no sign-in."
      value={choice.typed}
      onChange={(typed) => choice.change({ typed })}
      onKeyDown={(event: KeyboardEvent) => event.key === 'Enter' && onEnter()}
    />
  );
  const tabs: Tab<RepositoryChoice['way']>[] = [
    { value: 'list', title: 'Your repositories', content: <Yours choice={choice} onEnter={onEnter} /> },
    { value: 'address', title: 'By address', content: byAddress },
  ];
  return (
    <div className="repository-picker">
      <Tabs label="Which repository" tabs={tabs} value={choice.way} onChange={(way) => choice.change({ way })} />
    </div>
  );
}

function Yours({ choice, onEnter }: PickerProps): ReactNode {
  const { data: sites, error, refetch } = useQuery(queries.forges.sites.queryOptions());
  const [typed, setTyped] = useState('');
  if (error) return <Failed title="The servers could not be listed" message={error.message} onRetry={refetch} />;
  if (!sites) return <Loading />;
  const address = choice.site ?? sites[0]?.url ?? '';
  const known = [...new Set([...sites.map(({ url }) => url), address])].filter(Boolean);
  const choose = (site: string): void => choice.change({ site, picked: '' });
  return (
    <div className="stack">
      <Select label="Server" value={address} onChange={choose}>
        {optionsOf([...known.map((url) => [url, url.replace('https://', '')] as const), ['', 'Another server…']])}
      </Select>
      {address ? (
        <OnSite key={address} address={address} choice={choice} onEnter={onEnter} />
      ) : (
        <FieldForm
          label="Server address"
          placeholder="https://git.example.com"
          hint="Of GitHub Enterprise, Gitea or Forgejo, as you open it in a browser."
          action="Continue"
          value={typed}
          onChange={setTyped}
          onSubmit={async () => choose((await api.forges.site({ address: typed })).site.url)}
        />
      )}
    </div>
  );
}

function OnSite({ address, choice, onEnter }: PickerProps & { address: string }): ReactNode {
  const { data: status, error, refetch } = useQuery(queries.forges.site.queryOptions({ input: { address } }));
  if (error) return <Failed title="The server could not be asked" message={error.message} onRetry={refetch} />;
  if (!status) return <Loading />;
  if (!status.signIn?.login)
    return (
      <>
        <h3>Sign in to {hostOf(status.site)} to see your repositories</h3>
        <SignIn status={status} />
      </>
    );
  return (
    <>
      <Account status={status} />
      <RepositoryList
        address={address}
        value={choice.picked}
        onChange={(picked) => choice.change({ picked })}
        onEnter={onEnter}
      />
    </>
  );
}

/** Git's own words are folded away. Where a sign-in would help, it leads there. */
export function RepositoryFailure({ choice, message }: { choice: RepositoryChoice; message: string }): ReactNode {
  const [words = '', said] = message.split(' Git said: ');
  const parsed = cloneableAddress(choice.address);
  const site = choice.way === 'address' && parsed?.origin && /sign[- ]in/i.test(words) && likelyRoot(parsed);
  const signIn = site && (
    <Button size="small" onClick={() => choice.change({ way: 'list', site, picked: choice.address })}>
      Sign in
    </Button>
  );
  return (
    <Notice tone="bad" action={signIn}>
      {words}
      {said && <Disclosure line="Details">{said}</Disclosure>}
    </Notice>
  );
}
