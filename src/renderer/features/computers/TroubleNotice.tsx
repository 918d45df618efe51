import type { ReactNode } from 'react';
import type { Trouble } from '../../../core/computers/types';
import { Disclosure } from '../../ui/Disclosure';
import { Notice } from '../../ui/Notice';
import { Output } from '../../ui/Output';

export function TroubleNotice({ trouble: { message, details } }: { trouble: Trouble }): ReactNode {
  return (
    <>
      <Notice tone="bad">{message}</Notice>
      {details && (
        <Disclosure line="Details">
          <Output label="What SSH said">{details}</Output>
        </Disclosure>
      )}
    </>
  );
}
