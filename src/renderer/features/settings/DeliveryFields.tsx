import type { ReactNode } from 'react';
import type { Delivery, Project } from '../../../core/api/models';
import { PULL_PERS } from '../../../core/run/pulls/model';
import { DELIVERIES } from '../../../core/run/spec';
import { Checkbox, optionsOf, Select } from '../../ui/Field';
import { Destination } from '../pulls/Destination';
import { MERGES, PER_CHOICES, PER_LABEL, ROUNDS_LABEL, roundChoices } from '../pulls/options';
import { DELIVERY_LABEL, DELIVERY_OPTIONS, deliveryOf } from './deliveries';

const AS_IN_SETTINGS = ['', 'As in Settings'] as const;

interface DeliveryFieldsProps {
  project: Project;
  delivery: Delivery;
  /** The run may have several tasks that stand alone. */
  mayPart: boolean;
  onChange: (changed: Delivery) => void;
}

/** Where the work of one task or one schedule goes, whatever the project's settings say. */
export function DeliveryFields(props: DeliveryFieldsProps): ReactNode {
  const { project, delivery, onChange } = props;
  if (project.lack === 'git') return null;
  return (
    <>
      <Select
        label={DELIVERY_LABEL}
        hint={delivery.deliver ? undefined : `Now: ${DELIVERY_OPTIONS[deliveryOf(project)].title}`}
        value={delivery.deliver ?? ''}
        onChange={(picked) => {
          const deliver = DELIVERIES.find((each) => each === picked);
          // A choice to merge must not linger out of sight.
          const isKept = (deliver ?? deliveryOf(project)) === 'pr';
          onChange({ deliver, ...(!isKept && { pullPer: undefined, mendRounds: undefined, mergesPull: undefined }) });
        }}
      >
        {optionsOf([AS_IN_SETTINGS, ...DELIVERIES.map((each) => [each, DELIVERY_OPTIONS[each].title] as const)])}
      </Select>
      {(delivery.deliver ?? deliveryOf(project)) === 'pr' && <PullFields {...props} />}
    </>
  );
}

function PullFields({ project: { path, settings }, delivery, mayPart, onChange }: DeliveryFieldsProps): ReactNode {
  return (
    <>
      <div className="wrap">
        <Destination project={path} />
      </div>
      <div className="abreast">
        {mayPart && (
          <Select
            label={PER_LABEL}
            value={delivery.pullPer ?? ''}
            onChange={(picked) => onChange({ pullPer: PULL_PERS.find((each) => each === picked) })}
          >
            {optionsOf([AS_IN_SETTINGS, ...PER_CHOICES])}
          </Select>
        )}
        <Select
          label={ROUNDS_LABEL}
          value={delivery.mendRounds ?? ''}
          onChange={(picked) => onChange({ mendRounds: picked ? Number(picked) : undefined })}
        >
          {optionsOf([AS_IN_SETTINGS, ...roundChoices(delivery.mendRounds)])}
        </Select>
      </div>
      <Checkbox
        {...MERGES}
        checked={delivery.mergesPull ?? settings.mergesPull}
        onChange={(mergesPull) => onChange({ mergesPull })}
      />
    </>
  );
}
