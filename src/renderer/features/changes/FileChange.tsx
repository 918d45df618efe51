import { FileDigit, Files, FileWarning } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import type { ChangedFile } from '../../../core/api/models';
import { queries, useSteadyQuery } from '../../store/queries';
import { Empty, Failed, Loading } from '../../ui/Placeholder';
import { useRunContext } from '../run/context';
import { DiffEditor } from './DiffEditor';

const KILOBYTES = new Intl.NumberFormat('en', { style: 'unit', unit: 'kilobyte', maximumSignificantDigits: 3 });

type FileChangeProps = { file: ChangedFile } & Pick<ComponentProps<typeof DiffEditor>, 'attach'>;

/** One file in the diff editor, or why it cannot be shown there. */
export function FileChange({ file: { path, before, after }, attach }: FileChangeProps): ReactNode {
  const { project, run } = useRunContext().ref;
  const { data, error, refetch } = useSteadyQuery(
    queries.changes.texts.queryOptions({ input: { project, run, before, after } }),
  );
  if (error) return <Failed title="This file could not be read" message={error.message} onRetry={refetch} />;
  if (!data) return <Loading />;
  if (data.kind !== 'text') {
    const [icon, title] =
      data.kind === 'large' ? [FileWarning, 'Too large to compare'] : [FileDigit, 'Not a text file'];
    return (
      <Empty icon={icon} title={title}>
        It holds {KILOBYTES.format(data.bytes / 1000)}.
      </Empty>
    );
  }
  if (data.before === data.after) return <Empty icon={Files} title="No line differs" />;
  return <DiffEditor path={path} before={data.before} after={data.after} attach={attach} />;
}
