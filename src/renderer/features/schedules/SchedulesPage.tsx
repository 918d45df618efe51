import { CalendarClock, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Project } from '../../../core/api/models';
import { api } from '../../store/api';
import { showProject } from '../../store/navigation';
import { queries, refresh, useSteadyQuery } from '../../store/queries';
import { attempt } from '../../store/useAction';
import { Button } from '../../ui/Button';
import { Notice } from '../../ui/Notice';
import { Page } from '../../ui/Page';
import { Empty, Failed, Loading } from '../../ui/Placeholder';
import { toast } from '../../ui/Toasts';
import { ScheduleCard } from './ScheduleCard';

const FOLLOW_MS = 1500;

const reload = (): void => refresh(queries.schedules.list.key());

async function remove(project: string, schedule: string, name: string): Promise<void> {
  await api.schedules.remove({ project, schedule }).finally(reload);
  const act = (): Promise<boolean> => attempt(() => api.schedules.restore({ project, schedule }).then(reload));
  toast(`“${name}” was deleted.`, 'info', { label: 'Undo', act });
}

export function SchedulesPage({ project }: { project: Project }): ReactNode {
  const { path } = project;
  const { data, error, refetch } = useSteadyQuery(
    queries.schedules.list.queryOptions({ input: { project: path }, refetchInterval: FOLLOW_MS }),
  );
  if (error) return <Failed title="The schedules could not be read" message={error.message} onRetry={refetch} />;
  if (!data) return <Loading />;
  return (
    <Page
      title="Schedules"
      lead={`${data.schedules.some(({ place }) => place) ? 'Those on this computer' : 'They'} run while Ralph Studio is open or in the tray. One run makes up for any times that were missed.`}
    >
      {data.unreadable.map(({ id, message }) => (
        <Notice
          key={id}
          tone="bad"
          action={
            <Button size="small" icon={Trash2} act={() => remove(path, id, `Schedule ${id}`)}>
              Delete
            </Button>
          }
        >
          {`A schedule is damaged, and does not run. Its files are left as they are.\n${message}`}
        </Notice>
      ))}
      {data.schedules.map((schedule) => (
        <ScheduleCard
          key={schedule.id}
          project={project}
          schedule={schedule}
          onChange={reload}
          onDelete={() => remove(path, schedule.id, schedule.name)}
        />
      ))}
      {data.schedules.length + data.unreadable.length === 0 && (
        <Empty
          icon={CalendarClock}
          title="No schedules yet"
          action={<Button onClick={() => showProject(path)}>Say what should be done</Button>}
        >
          Choose Schedule… beside any Run button, to run the same at set times or whenever there are new issues.
        </Empty>
      )}
    </Page>
  );
}
