import type { ReactNode } from 'react';
import { PULL_PERS } from '../../../core/run/pulls/model';
import { Checkbox, optionsOf, Select } from '../../ui/Field';
import type { SettingsProps } from '../settings/useSettings';
import { Destination } from './Destination';
import { MERGES, PER_CHOICES, PER_LABEL, ROUNDS_LABEL, roundChoices, USUAL_PER } from './options';

/** For a project whose work goes to pull requests. */
export function PullSettings({ project: { path, settings }, save }: SettingsProps): ReactNode {
  return (
    <>
      <div className="wrap">
        <Destination project={path} />
      </div>
      <div className="settings-grid">
        <Select
          label={PER_LABEL}
          hint="Tasks that build on one another always share one."
          value={settings.pullPer ?? ''}
          onChange={(picked) => save({ pullPer: PULL_PERS.find((each) => each === picked) })}
        >
          {optionsOf([USUAL_PER, ...PER_CHOICES])}
        </Select>
        <Select
          label={ROUNDS_LABEL}
          hint="For failed checks, reviewers’ comments and conflicts. Then you are asked."
          value={settings.mendRounds}
          onChange={(picked) => save({ mendRounds: Number(picked) })}
        >
          {optionsOf(roundChoices(settings.mendRounds))}
        </Select>
      </div>
      <Checkbox {...MERGES} checked={settings.mergesPull} onChange={(mergesPull) => save({ mergesPull })} />
    </>
  );
}
