import { useQuery } from '@tanstack/react-query';
import { type FormEvent, type ReactNode, useState } from 'react';
import { computerNameSchema } from '../../../core/api/computers';
import { hostText, parseHost } from '../../../core/computers/host';
import type { Computer } from '../../../core/computers/types';
import { useDraft } from '../../store/drafts';
import { queries } from '../../store/queries';
import { Button } from '../../ui/Button';
import { optionsOf, Select, TextField } from '../../ui/Field';
import { Notice } from '../../ui/Notice';
import { closeAddComputer, showAddComputer, type Target } from './adding';

export const ADDRESS_DRAFT = 'new-computer';
const EMPTY = { alias: '', user: '', address: '', port: '', name: '' };

/** Text in place of a target says what is wrong. */
function targetOf({ alias, user, address, port, name }: typeof EMPTY, added: Computer[]): Target | string {
  // The address may have been pasted with its user and port.
  const pasted = parseHost(alias || address);
  if (typeof pasted === 'string') return pasted;
  const typed = { ...pasted, user: user.trim() || pasted.user, port: port.trim() || pasted.port };
  const parts = alias ? pasted : parseHost(hostText(typed));
  if (typeof parts === 'string') return parts;
  const [host, named] = [hostText(parts), computerNameSchema.safeParse(name)];
  if (named.error) return named.error.issues.map(({ message }) => message).join(' ');
  const isTaken = added.some((each) => each.name === named.data && each.host !== host);
  return isTaken ? `Another computer is called ${named.data}.` : { host, name: named.data };
}

export function AddressForm(): ReactNode {
  const [draft, setDraft] = useDraft(ADDRESS_DRAFT, EMPTY);
  const [refusal, setRefusal] = useState<string>();
  const { data: offered = [], error } = useQuery(queries.computers.offered.queryOptions());
  const { data: added = [] } = useQuery(queries.computers.list.queryOptions());
  const alias = offered.includes(draft.alias) ? draft.alias : '';
  const field = (key: keyof typeof EMPTY): { value: string; onChange: (value: string) => void } => ({
    value: draft[key],
    onChange: (value) => {
      setRefusal(undefined);
      setDraft({ ...draft, [key]: value });
    },
  });

  const submit = (event: FormEvent): void => {
    event.preventDefault();
    const target = targetOf({ ...draft, alias }, added);
    if (typeof target === 'string') setRefusal(target);
    else showAddComputer(target);
  };

  return (
    <form className="stack" onSubmit={submit}>
      <p className="soft">
        Runs that you send there go on while this computer sleeps. It needs Linux or macOS, and has to let you in over
        SSH with your key.
      </p>
      {error && <Notice tone="attention">Your SSH config could not be read. {error.message}</Notice>}
      {offered.length > 0 && (
        <Select label="From your SSH config" {...field('alias')} value={alias}>
          {optionsOf([['', 'None: enter an address'], ...offered.map((host) => [host, host] as const)])}
        </Select>
      )}
      {!alias && (
        <div className="computer-address">
          <TextField label="User" {...field('user')} />
          <TextField label="Address" placeholder="server.example.com" {...field('address')} />
          <TextField label="Port" placeholder="22" inputMode="numeric" {...field('port')} />
        </div>
      )}
      <TextField label="Name" hint="What to call it here. You can leave this empty." {...field('name')} />
      {refusal && <Notice tone="bad">{refusal}</Notice>}
      <div className="dialog-actions">
        <Button onClick={closeAddComputer}>Cancel</Button>
        <Button type="submit" variant="primary">
          Connect
        </Button>
      </div>
    </form>
  );
}
