import type { ReactNode } from 'react';
import type { Delivery } from '../../../core/api/models';
import { PULL_PERS } from '../../../core/run/pulls/model';
import { BareSelect, optionsOf } from '../../ui/Field';
import type { SettingsProps } from '../settings/useSettings';
import { Destination } from './Destination';
import { PER_CHOICES, PER_LABEL, roundWords, USUAL_PER } from './options';

interface PullTermsProps extends SettingsProps {
  /** What was chosen for this run alone. */
  own?: Delivery;
  /** The run may have several tasks that stand alone. */
  mayPart: boolean;
  /** An unfinished run would go on, on the terms that it has. */
  isSettled: boolean;
}

/** The rows of "What will run" for work that goes to pull requests. */
export function PullTerms({ project: { path, settings }, save, own, mayPart, isSettled }: PullTermsProps): ReactNode {
  return (
    <>
      <dd className="pull-terms">
        <Destination project={path} />
      </dd>
      {!isSettled && (
        <dd>
          {mayPart && (
            <BareSelect
              label={PER_LABEL}
              value={settings.pullPer ?? ''}
              onChange={(picked) => save({ pullPer: PULL_PERS.find((each) => each === picked) })}
            >
              {optionsOf([USUAL_PER, ...PER_CHOICES])}
            </BareSelect>
          )}
          <span className="faint">
            {roundWords(own?.mendRounds ?? settings.mendRounds)} of mending ·{' '}
            {(own?.mergesPull ?? settings.mergesPull) ? 'merged when its checks pass' : 'merged only if you say so'}
          </span>
        </dd>
      )}
    </>
  );
}
