import { type ReactNode, useState } from 'react';
import type { TaskSetup } from '../../../core/api/models';
import { Checkbox } from '../../ui/Field';
import { VirtualList } from '../../ui/VirtualList';
import { FileActions } from '../files/FileActions';

const TITLE = 'Ignored files to copy';
/** A list with more than this can be searched. */
const SHORT_LIST = 7;

interface CopiedFilesProps {
  setup: TaskSetup;
  /** `undefined` stands for the detected list. */
  onChange: (paths: string[] | undefined) => void;
}

export function CopiedFiles({ setup: { config, detected, localFiles }, onChange }: CopiedFilesProps): ReactNode {
  const [search, setSearch] = useState('');
  const chosen = new Set((config.copyFiles ?? detected.copyFiles).map((path) => path.replace(/\/$/, '')));
  // A path that was written into the file by hand keeps its row once it is unticked.
  const [written] = useState(chosen);
  const paths = [...new Set([...localFiles.map(({ path }) => path), ...written, ...chosen])];
  const found = paths.filter((path) => path.toLowerCase().includes(search.trim().toLowerCase()));

  const toggle = (toggled: string): void => {
    const next = paths.filter((path) => chosen.has(path) !== (path === toggled));
    const usual = new Set(detected.copyFiles);
    onChange(next.length === usual.size && next.every((path) => usual.has(path)) ? undefined : next);
  };
  return (
    <div className="copied-files stack">
      <h3>{TITLE}</h3>
      {paths.length > SHORT_LIST && (
        <input
          type="search"
          className="input"
          aria-label="Find a file"
          placeholder="Find a file"
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
      )}
      {found.length > 0 && (
        <VirtualList label={TITLE} rows={found} keyOf={String} rowHeight={28}>
          {(path) => (
            <div className="file-row row">
              <Checkbox label={path} checked={chosen.has(path)} onChange={() => toggle(path)} />
              <FileActions path={path} />
            </div>
          )}
        </VirtualList>
      )}
      {found.length === 0 && paths.length > 0 && <p className="soft">No file has that in its name.</p>}
      <p className="faint">
        {paths.length === 0
          ? 'The project ignores nothing here that a copy could need.'
          : `${chosen.size} of ${paths.length} ticked. A copy lacks what the project is set to ignore, such as .env, unless it is ticked. `}
        {config.copyFiles && (
          <button type="button" className="link" onClick={() => onChange(undefined)}>
            Use the usual ones
          </button>
        )}
      </p>
    </div>
  );
}
