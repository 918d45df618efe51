import type { UniqueIdentifier } from '@dnd-kit/core';
import { arrayMove } from '@dnd-kit/sortable';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { LIMITS } from '../../../core/limits';
import { agentTitle, parseAgent } from '../../../core/run/agents';
import { QuietButton } from '../../ui/Button';
import { Sortable } from '../../ui/Sortable';
import { ChainLink, type LinkChoices } from './ChainLink';

const FALLBACKS: { label: string; most: number } = { label: 'Add a fallback', most: LIMITS.chainLinks };

interface ChainProps extends LinkChoices {
  name: string;
  chain: string[];
  onChange: (chain: string[]) => Promise<boolean>;
  /** Given if the chain can be done without. */
  onReset?: () => void;
  /** For a list of agents that are no fallbacks. */
  adding?: typeof FALLBACKS;
}

/** Agents in the order in which they are tried. */
export function Chain({ name, chain, onChange, onReset, adding = FALLBACKS, ...choices }: ChainProps): ReactNode {
  // A link is only its text, which changes and may repeat. These move with the links, so that the focus does too.
  const [ids, setIds] = useState<UniqueIdentifier[]>(() =>
    Array.from({ length: LIMITS.chainLinks }, (_, at) => `${name}:${at}`),
  );
  const items = ids.slice(0, chain.length);

  const move = (from: number, to: number): void => {
    setIds(arrayMove(ids, from, to));
    void onChange(arrayMove(chain, from, to));
  };
  const remove = (at: number): void => {
    setIds(arrayMove(ids, at, -1));
    void onChange(chain.toSpliced(at, 1));
  };
  const add = (): void => {
    const unused = choices.offered.filter((kind) => !chain.some((agent) => parseAgent(agent).kind === kind));
    const isReady = (kind: string): boolean =>
      choices.readiness?.some(({ id, status }) => id === kind && status === 'ready') ?? false;
    void onChange([...chain, unused.find(isReady) ?? unused[0] ?? 'claude']);
  };

  return (
    <>
      <Sortable ids={items} nameOf={(at) => agentTitle(chain[at] ?? '')} onMove={move}>
        <ol className="chain">
          {items.map((id, at) => (
            <ChainLink
              key={id}
              {...choices}
              id={id}
              place={at + 1}
              agent={chain[at] ?? ''}
              isAlone={chain.length === 1}
              onChange={(agent) => onChange(chain.with(at, agent))}
              onRemove={() => remove(at)}
            />
          ))}
        </ol>
      </Sortable>
      <div className="chain-actions row">
        <QuietButton icon={Plus} disabled={chain.length >= adding.most} onClick={add}>
          {adding.label}
        </QuietButton>
        {onReset && <QuietButton onClick={onReset}>Use the default</QuietButton>}
      </div>
    </>
  );
}
