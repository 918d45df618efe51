import { Folder, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Overview } from '../../../core/api/models';
import { api } from '../../store/api';
import { openProject } from '../../store/projects';
import type { Queried } from '../../store/queries';
import { attempt } from '../../store/useAction';
import { IconButton } from '../../ui/Button';
import { Section } from '../../ui/Page';
import { Failed, Loading } from '../../ui/Placeholder';

export function RecentProjects({ overview }: { overview: Queried<Overview> }): ReactNode {
  return (
    <Section title="Recent projects">
      <div className="card home-list column">
        <Projects {...overview} />
      </div>
    </Section>
  );
}

function Projects({ data, error, refetch }: Queried<Overview>): ReactNode {
  if (error) return <Failed title="They could not be listed" message={error.message} onRetry={refetch} />;
  if (!data) return <Loading />;
  if (data.recent.length === 0)
    return <p className="placeholder faint">The folders that you open will be listed here.</p>;
  return (
    <ul className="rows">
      {data.recent.map(({ path, name }) => (
        <li key={path} className="home-row home-project row">
          <Folder className="faint" />
          <button type="button" className="grow" title={path} onClick={() => attempt(() => openProject(path))}>
            <strong className="truncate">{name}</strong>
            <span className="faint truncate">{path}</span>
          </button>
          <IconButton
            label={`Remove ${name} from this list`}
            icon={X}
            onClick={() => attempt(() => api.projects.forget({ project: path }).then(() => refetch()))}
          />
        </li>
      ))}
    </ul>
  );
}
