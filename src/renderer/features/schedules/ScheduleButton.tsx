import { CalendarClock } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Project } from '../../../core/api/models';
import type { Choices, SavedRequest } from '../../../core/schedule/schedule';
import { showProject } from '../../store/navigation';
import { Button, type ButtonProps } from '../../ui/Button';
import { ScheduleDialog } from './ScheduleDialog';

interface ScheduleButtonProps extends Pick<ButtonProps, 'disabled'> {
  project: Project;
  /** What the Run button beside it would start. */
  request: SavedRequest;
  chosen?: Choices;
  onOpen?: () => unknown;
  onSaved?: () => void;
}

export function ScheduleButton({
  project,
  request,
  chosen,
  onOpen,
  onSaved,
  ...button
}: ScheduleButtonProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const open = (): void => {
    onOpen?.();
    setOpen(true);
  };
  const showSaved = (): void => {
    onSaved?.();
    showProject(project.path, 'schedules');
  };
  return (
    <>
      <Button {...button} icon={CalendarClock} title="Save this to run later, again and again" onClick={open}>
        Schedule…
      </Button>
      {isOpen && (
        <ScheduleDialog
          project={project}
          request={request}
          chosen={chosen}
          onSaved={showSaved}
          onClose={() => setOpen(false)}
        />
      )}
    </>
  );
}
