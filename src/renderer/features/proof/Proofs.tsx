import type { ReactNode } from 'react';
import { LEVEL_WORDS } from '../../../core/proof/words';
import { itemLabel } from '../../../core/run/activity';
import type { Item } from '../../../core/run/state';
import { proofOfItem } from '../../../core/run/summary';
import { Disclosure } from '../../ui/Disclosure';
import { Few } from '../../ui/Few';
import { Section } from '../../ui/Page';
import { StatusBadge, StatusIcon } from '../../ui/Status';
import { ProofLines } from './ProofLines';
import { tallyWords } from './tally';

/** What was shown of each of these tasks that has a proof. */
export function Proofs({ items }: { items: Item[] }): ReactNode {
  const proved = items.flatMap((item) => {
    const proof = proofOfItem(item);
    return proof ? { item, proof } : [];
  });
  const [first] = proved;
  if (!first) return null;
  if (items.length === 1) {
    return (
      <Section title="Proof" extra={<StatusBadge status={first.proof.level} />}>
        <ProofLines proof={first.proof} />
      </Section>
    );
  }
  return (
    <Section title="Proof" extra={<span className="faint">{tallyWords(items)}</span>}>
      <Few rows={proved}>
        {({ item, proof }) => (
          <Disclosure
            key={item.key}
            startsOpen={proved.length === 1}
            line={
              <>
                <StatusIcon status={proof.level} />
                <span className="grow truncate">{itemLabel(item)}</span>
                <span className="faint">{LEVEL_WORDS[proof.level]}</span>
              </>
            }
          >
            <ProofLines proof={proof} />
          </Disclosure>
        )}
      </Few>
    </Section>
  );
}
