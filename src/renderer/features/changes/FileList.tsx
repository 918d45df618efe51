import { FileMinus, FilePen, FilePlus, FileSymlink, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ChangedFile } from '../../../core/api/models';
import { VirtualList } from '../../ui/VirtualList';

const ROW_HEIGHT = 28;

interface FileListProps {
  files: ChangedFile[];
  chosen: ChangedFile;
  onChoose: (file: ChangedFile) => void;
}

export function FileList({ files, chosen, onChoose }: FileListProps): ReactNode {
  return (
    <div className="changed-files" style={{ flexBasis: files.length * ROW_HEIGHT + 1 }}>
      <VirtualList label="Changed files" rows={files} rowHeight={ROW_HEIGHT}>
        {(file) => {
          const [Icon, word] = kindOf(file);
          return (
            <button
              type="button"
              className="changed-file row pressable"
              title={file.path}
              aria-current={file === chosen}
              onClick={() => onChoose(file)}
            >
              <Icon role="img" aria-label={word} />
              <span className="grow truncate">{file.path}</span>
              {Boolean(file.lines?.added) && <span data-tone="good">+{file.lines?.added}</span>}
              {Boolean(file.lines?.removed) && <span data-tone="bad">−{file.lines?.removed}</span>}
            </button>
          );
        }}
      </VirtualList>
    </div>
  );
}

function kindOf({ before, after, movedFrom }: ChangedFile): [LucideIcon, string] {
  if (movedFrom) return [FileSymlink, 'Moved'];
  if (before && !after) return [FileMinus, 'Deleted'];
  return after && !before ? [FilePlus, 'New'] : [FilePen, 'Edited'];
}
