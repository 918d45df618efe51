import { ShieldAlert, ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { Choice, type Option } from '../../ui/Choice';
import { ToolList } from './ToolList';
import type { SettingsProps } from './useSettings';

const PERMISSIONS: Option<'project' | 'all'>[] = [
  {
    value: 'project',
    icon: ShieldCheck,
    title: 'Edit this project and run its checks',
    description: 'It may also use the tools below. For anything else, the run waits and asks you.',
  },
  {
    value: 'all',
    icon: ShieldAlert,
    title: 'Anything, without asking',
    description: 'It can run any command and change any file that you can, also outside this project.',
  },
];

export function PermissionSettings({ project, save }: SettingsProps): ReactNode {
  return (
    <>
      <Choice
        label="Permissions"
        options={PERMISSIONS}
        value={project.settings.allowAll ? 'all' : 'project'}
        onChange={(chosen) => save({ allowAll: chosen === 'all' })}
      />
      {!project.settings.allowAll && <ToolList project={project} save={save} />}
    </>
  );
}
