import { Network, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Flow } from '../../../core/flow/flow';
import { readTasks } from '../../../core/formats/tasks/read';
import { countWords } from '../../../core/run/words';
import { api } from '../../store/api';
import { showTaskFile } from '../../store/composer';
import { useLiveQuery } from '../../store/flowChanges';
import { watchRun } from '../../store/navigation';
import { useRunOn } from '../../store/useRunOn';
import { Button } from '../../ui/Button';
import { Notice } from '../../ui/Notice';
import { FileActions } from '../files/FileActions';
import type { FlowRef } from './inputs';
import './Plans.css';

/** The task files that the flow's stages write and no loop runs, for as long as they hold open tasks. */
export function Plans({ project, flow }: { project: string; flow: Flow }): ReactNode {
  const files = new Set(flow.loops.flatMap((loop) => loop.stages.flatMap((stage) => stage.produces?.file ?? [])));
  const { name, folder } = flow;
  return (
    folder &&
    [...files].map((file) => (
      <Plan key={file} project={project} flow={name} file={file} path={file.slice(folder.length + 1)} />
    ))
  );
}

/** `file` starts at the project, and `path` at the flow's folder. */
function Plan({ project, flow, file, path }: FlowRef & { file: string; path: string }): ReactNode {
  const { data, error } = useLiveQuery(
    {
      queryKey: ['plan', project, flow, path],
      queryFn: async () => {
        const { content } = await api.flows.read({ project, flow, path });
        return readTasks(path, content, { allowEmpty: true }).tasks;
      },
    },
    (change) => change.type === 'file' && change.flow === flow && change.path === path,
  );
  const { host } = useRunOn(project);
  const start = async (): Promise<void> => watchRun(project, await api.tasks.run({ project, file, host }));
  if (error) return <Notice tone="attention">The plan cannot be run. {error.message}</Notice>;
  const open = data?.filter(({ status }) => status !== 'done' && status !== 'skipped').length;
  if (!open) return null;
  return (
    <section className="plan-offer wrap" aria-label="The plan">
      <div>
        <h2 className="row">
          <Network />A plan of {countWords(open, 'open task')} is ready
        </h2>
        <p className="soft">Agents can build it in parallel. Each task lands once it passes the checks.</p>
      </div>
      <div className="wrap">
        <Button variant="primary" icon={Play} act={start}>
          Run as a task graph
        </Button>
        <Button onClick={() => showTaskFile(project, file)}>View</Button>
        <FileActions project={project} path={file} />
      </div>
    </section>
  );
}
