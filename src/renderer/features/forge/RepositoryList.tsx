import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useId, useState } from 'react';
import type { HostedRepository } from '../../../core/forge/types';
import { queries } from '../../store/queries';
import { Failed, Loading } from '../../ui/Placeholder';
import { Badge } from '../../ui/Status';
import { VirtualList } from '../../ui/VirtualList';

interface RepositoryListProps {
  /** Of the forge. */
  address: string;
  /** The address to clone from. */
  value: string;
  onChange: (value: string) => void;
  onEnter: () => void;
}

const keyOf = ({ owner, name }: HostedRepository): string => `${owner}/${name}`;

export function RepositoryList({ address, value, onChange, onEnter }: RepositoryListProps): ReactNode {
  const { data, error, refetch } = useQuery(queries.forges.repositories.queryOptions({ input: { address } }));
  const [search, setSearch] = useState('');
  const group = useId();
  const words = search.toLowerCase().split(/\s+/);
  const found = data?.filter((each) =>
    words.every((word) => `${keyOf(each)} ${each.description}`.toLowerCase().includes(word)),
  );
  const nothing = data?.length ? 'Nothing matches.' : 'This account has no repositories.';
  return (
    <>
      <input
        className="input"
        type="search"
        aria-label="Search your repositories"
        placeholder="Search your repositories"
        // biome-ignore lint/a11y/noAutofocus: it takes the place of the sign-in, which had the focus
        autoFocus
        value={search}
        onChange={({ target }) => setSearch(target.value)}
      />
      <div className="repository-list framed">
        {error && <Failed title="They could not be listed" message={error.message} onRetry={refetch} />}
        {!error && !found && <Loading />}
        {!error && found?.length === 0 && (
          <p className="placeholder faint">{nothing} Any other repository can be given by its address.</p>
        )}
        {!error && found && found.length > 0 && (
          <VirtualList label="Repositories" rows={found} keyOf={keyOf} rowHeight={32}>
            {(each) => (
              <label className="row" title={each.description || undefined}>
                <input
                  type="radio"
                  name={group}
                  checked={each.cloneUrl === value}
                  onChange={() => onChange(each.cloneUrl)}
                  onKeyDown={({ key }) =>
                    key === 'Enter' && (each.cloneUrl === value ? onEnter() : onChange(each.cloneUrl))
                  }
                />
                <span className="truncate">{keyOf(each)}</span>
                <span className="grow faint truncate">{each.description}</span>
                {each.isPrivate && <Badge>Private</Badge>}
              </label>
            )}
          </VirtualList>
        )}
      </div>
    </>
  );
}
