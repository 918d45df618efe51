import type { ReactNode } from 'react';
import { Choice } from '../../ui/Choice';
import { Notice } from '../../ui/Notice';
import { PullSettings } from '../pulls/PullSettings';
import { DELIVERY_LABEL, DELIVERY_OPTIONS, WITHOUT_GIT } from './deliveries';
import type { SettingsProps } from './useSettings';

export function DeliverySettings({ project, save }: SettingsProps): ReactNode {
  if (project.lack === 'git') return <Notice>{`${DELIVERY_OPTIONS['in-place'].title}. ${WITHOUT_GIT}`}</Notice>;
  return (
    <>
      <Choice
        label={DELIVERY_LABEL}
        options={Object.values(DELIVERY_OPTIONS)}
        value={project.settings.deliver}
        onChange={(deliver) => save({ deliver })}
      />
      {project.settings.deliver === 'pr' && <PullSettings project={project} save={save} />}
    </>
  );
}
