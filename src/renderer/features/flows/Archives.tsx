import { useQuery } from '@tanstack/react-query';
import { Archive as ArchiveIcon } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Archive } from '../../../core/api/flows';
import { countWords } from '../../../core/run/words';
import { useLiveQuery } from '../../store/flowChanges';
import { queries } from '../../store/queries';
import { optionsOf, Select } from '../../ui/Field';
import { Empty, Failed, Loading } from '../../ui/Placeholder';
import { FileActions } from '../files/FileActions';
import { FileBrowser, FileContent, folderOf } from './FileBrowser';
import type { FlowRef } from './inputs';

type ArchiveRef = FlowRef & { timestamp: string };

export function Archives({ project, flow }: FlowRef): ReactNode {
  const { data, error, refetch } = useLiveQuery(queries.flows.archives.queryOptions({ input: { project, flow } }));
  const [wanted, setWanted] = useState<string>();
  if (error) return <Failed title="The archives could not be listed" message={error.message} onRetry={refetch} />;
  if (!data) return <Loading />;
  const timestamp = wanted ?? data[0]?.timestamp;
  if (!timestamp) {
    return (
      <Empty icon={ArchiveIcon} title="No archives yet">
        When a piece of work is over, Archive keeps a copy here and clears the flow for the next.
      </Empty>
    );
  }
  return (
    <div className="flow-archives column">
      <Select label="Archive of" value={timestamp} onChange={setWanted}>
        {optionsOf(data.map((archive) => [archive.timestamp, archiveWords(archive)]))}
      </Select>
      <ArchivedFiles key={timestamp} project={project} flow={flow} timestamp={timestamp} />
    </div>
  );
}

function archiveWords({ timestamp, summary: { storyCount, taskCount }, fileCount }: Archive): string {
  return [
    timestamp.replace(/_(\d+)-(\d+)/, ' $1:$2').replace(/(:\d+)-(\d+)$/, '$1 ($2)'),
    storyCount > 0 && `${storyCount} ${storyCount === 1 ? 'story' : 'stories'}`,
    taskCount > 0 && countWords(taskCount, 'task'),
    countWords(fileCount, 'file'),
  ]
    .filter(Boolean)
    .join(' · ');
}

function ArchivedFiles({ project, flow, timestamp }: ArchiveRef): ReactNode {
  const { data, error, refetch } = useQuery(
    queries.flows.archiveFiles.queryOptions({ input: { project, flow, timestamp } }),
  );
  const [wanted, setWanted] = useState<string>();
  if (error) return <Failed title="This archive could not be read" message={error.message} onRetry={refetch} />;
  if (!data) return <Loading />;
  const files = data
    .filter(({ isDirectory }) => !isDirectory)
    .map(({ path }) => ({ path, group: folderOf(path) }))
    .sort((a, b) => a.group.localeCompare(b.group));
  const path = wanted ?? files[0]?.path;
  return (
    <FileBrowser files={files} selected={path} onSelect={setWanted}>
      {path && <ArchivedFile key={path} project={project} flow={flow} timestamp={timestamp} path={path} />}
    </FileBrowser>
  );
}

function ArchivedFile({ project, flow, timestamp, path }: ArchiveRef & { path: string }): ReactNode {
  const { data, error, refetch } = useQuery(
    queries.flows.readArchived.queryOptions({ input: { project, flow, timestamp, path } }),
  );
  if (error) return <Failed title="This file could not be read" message={error.message} onRetry={refetch} />;
  if (!data) return <Loading />;
  return (
    <>
      <header className="row">
        <code className="grow truncate soft">{path}</code>
        <FileActions project={project} path={`.ralph-flow/.archives/${flow}/${timestamp}/${path}`} />
      </header>
      <FileContent {...data} />
    </>
  );
}
